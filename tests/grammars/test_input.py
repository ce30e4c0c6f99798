"""Tableaux as people save them, and what is said about bad files and bad config entries."""

import numpy as np
import pytest
from pydantic import ValidationError

from wordtide.analyses.grammars.section import read_dataset
from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.errors import UserError
from wordtide.figures.render import as_figure

CSV = """Input,Output,Frequency,*Coda,Max,Dep
pat,pat,6,1,0,0
pat,pa,3,0,1,0
pat,pata,1,0,0,1
patk,patk,2,2,0,0
patk,pat,8,1,1,0
"""
OTSOFT = """\t\t\t*Coda\tMax\tDep
\t\t\t*C\tM\tD
pat\tpat\t6\t1\t\t
\tpa\t3\t\t1\t
\tpata\t1\t\t\t1
patk\tpatk\t2\t2\t\t
\tpat\t8\t1\t1\t
"""
HEADER, *ROWS = CSV.splitlines()
SAME = {
    "otsoft": OTSOFT,
    "trimmed": "\n".join(line.rstrip("\t") for line in OTSOFT.splitlines()),
    "one header": OTSOFT.replace("\t\t\t*C\tM\tD\n", ""),
    "stars": OTSOFT.replace("\t2\t2\t", "\t2\t**!\t"),
    "semicolons": "\ufeff" + CSV.replace(",", ";").replace("\n", "\r\n"),
    "title and gaps": "Codas, 2019\n\n" + CSV.replace("patk,patk", ",,,,,\npatk,patk"),
    "full width": CSV.replace("pat,pa,", "ｐａｔ,pa,")
    .replace("2,2,0", "２,＊＊！,0")
    .replace("Max", "Ｍａｘ"),
    "remarks": CSV.replace("\n", ",checked\n"),
    "empty column": CSV.replace(",", ",,"),
    "frequency last": "\n".join(
        ",".join(np.array(row.split(","))[[1, 0, 3, 4, 5, 2]]) for row in CSV.split()
    ),
    "interleaved": "\n".join([HEADER, *(ROWS[at] for at in (0, 3, 1, 4, 2))]),
}


@pytest.fixture
def read(write):
    return lambda text, **entry: read_dataset(GrammarSettings(tableaux=str(write(text)), **entry))


@pytest.mark.parametrize("layout", SAME)
def test_layouts_give_the_same_tableaux(read, layout):
    data = read(SAME[layout])
    assert data.constraints.constraint.tolist() == ["*Coda", "Max", "Dep"]
    assert (data.tableaux.sizes.tolist(), data.tableaux.counts.tolist()) == ([3, 2], [6, 3, 1, 2, 8])
    assert data.tableaux.violations.tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [2, 0, 0], [1, 1, 0]]


def test_a_repeated_tableau_adds_its_counts(read):
    assert read(CSV + "\n".join(ROWS[3:])).tableaux.counts.tolist() == [6, 3, 1, 4, 16]


@pytest.mark.parametrize(
    ("entry", "roles"),
    [
        ({"perturbers": "*Coda"}, "pbb"),
        ({"perturbers": "m*"}, "bpb"),
        ({"perturbers": "D"}, "bbp"),
        ({"baseline": "Max"}, "pbp"),
        ({"baseline": "Max", "perturbers": "Dep"}, "bp"),
    ],
)
def test_roles_come_from_names_abbreviations_and_wildcards(read, entry, roles):
    assert "".join(read(OTSOFT, **entry).constraints.role.str[0]) == roles


def test_negative_violations_stand_for_the_other_candidates(grammar, write, weights):
    section = grammar(tableaux=write("in,out,n,A,B\nx,a,30,-1,0\nx,b,10,0,0\ny,a,10,-1,1\ny,b,10,0,0\n"))
    assert weights(section).weight.tolist() == pytest.approx([np.log(3)] * 2)


def test_an_inviolable_perturber_is_named_and_drawn_flat(grammar, write, weights, said):
    rows = "x,a,30,0,0\nx,b,10,1,0\ny,a,90,0,0\ny,b,10,2,0\nz,a,0,0,1\nz,b,20,1,0\n"
    section = grammar(tableaux=write("in,out,n,A,Never\n" + rows), perturbers="Never")
    assert weights(section).weight.tolist() == pytest.approx([np.log(3), np.inf])
    assert "Inviolable in these data: Never" in said(section)
    assert not as_figure(section.charts[0]).axes[0].lines[1].get_ydata().any()


def test_an_input_without_frequencies_is_predicted(grammar, write):
    section = grammar(tableaux=write("in,out,n,A\nx,a,30,0\nx,b,10,1\nwug,a,,0\nwug,b,,2\n"))
    assert section.table("candidates").maxent.tolist() == pytest.approx([0.75, 0.25, 0.9, 0.1])


def test_a_prior_for_each_constraint(grammar, write, weights):
    section = grammar(tableaux=write(CSV), prior={"mu": [3, 0, 1], "sigma": [0.001, 10, 0.001]})
    assert weights(section).weight[["*Coda", "Dep"]].tolist() == pytest.approx([3, 1], abs=1e-3)
    with pytest.raises(UserError, match="sigma has 2 numbers"):
        grammar(tableaux=write(CSV), prior={"sigma": [1, 2]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("pa,3,0,1,0", "pa,3,0,1"), "row 3: the tableau is ragged"),
        (CSV.replace("pa,3,0,1,0", "pa,3,0,1,0,1"), "row 3: the tableau is ragged"),
        (OTSOFT.replace("pa\t3\t\t1\t", "pa\t3\t1"), "row 4: the tableau is ragged"),
        (CSV.replace("pa,3", "pa,-3"), "row 3: '-3' in column 'frequency' is negative"),
        (CSV.replace("pat,6", "pat,six"), "row 2: 'six' in column 'frequency' is not a number"),
        (CSV.replace("8,1,1", "8,1,NA"), "row 6: 'NA' in column 'Max' is not a number"),
        (CSV.replace("pat,pa,", "pat,,"), "row 3: the candidate is missing"),
        (CSV.replace("Max", ""), "row 1: the constraint in column 5 has no name"),
        (CSV.replace("Max", "Dep"), "more than one column called 'Dep'"),
        ("\n".join(ROWS), "does not hold tableaux"),
        ("", "does not hold tableaux"),
        ("in,out,n,A\nx,a,0,1\nx,b,0,0\n", "all zeros"),
        (CSV.replace("pat,pata", "Pat,pata"), "row 4: the input 'Pat' has one candidate"),
        ("Input,Frequency,A,B\nx,1,1,0\nx,2,0,1\n", "row 1: the candidates' column"),
        ("in,out,n,A\nx,a,1,1\nx,b,1,1\n", "candidates that differ"),
    ],
)
def test_bad_tableaux_name_the_file_and_the_place(read, text, message):
    with pytest.raises(UserError, match=f"data.csv.*{message}"):
        read(text)


def test_a_misspelt_constraint_gets_a_suggestion(read):
    with pytest.raises(UserError, match=r"data.csv: no constraint is 'Maxx'. Did you mean 'Max'"):
        read(CSV, perturbers="Maxx")


TABLE = "y,same,length,old,new,none\na,k,1,5,1,0\nb,k,2,4,-2,0\na,k,3,3,3,0\nb,k,3?,1,4,0\n"


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"outcome": "y", "baseline": "lenght"}, "no column 'lenght'. Did you mean 'length'"),
        ({"counts": ["old", "new"], "baseline": "y"}, "row 3: the count in 'new' is negative"),
        ({"outcome": "same", "baseline": "y"}, "column 'same' is always 'k'"),
        ({"counts": ["old", "none"], "baseline": "y"}, "no tokens of “none”"),
        ({"outcome": "y", "baseline": "same"}, "'same' is always 'k'"),
        ({"outcome": "y", "baseline": "length"}, r"row 5: '3\?' in column 'length' is not a number"),
        ({"outcome": "y", "baseline": ["old", "OLD"]}, "'old' is named twice"),
    ],
)
def test_bad_tables_name_the_file_and_the_place(grammar, write, entry, message):
    with pytest.raises(UserError, match=f"data.csv.*{message}"):
        grammar(table=write(TABLE), **entry)


def test_numbers_can_be_levels(write):
    settings = GrammarSettings(table=str(write(TABLE)), outcome="y", baseline="old", categorical="old")
    assert read_dataset(settings).predictors[0].levels == ["1", "3", "4", "5"]


def test_a_predictor_with_too_many_levels_is_refused(grammar, write):
    text = "y,word\n" + "".join(f"{at % 2},w{at}\n" for at in range(5000))
    with pytest.raises(UserError, match="'word' has 5,000 values"):
        grammar(table=write(text), outcome="y", baseline="word")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({}, "one source of data"),
        ({"variants": "v", "tableaux": "u"}, "not variants and tableaux"),
        ({"tableaux": "t", "speaker": "s"}, "`speaker` does not go with `tableaux`"),
        ({"variants": "v", "proportions": "y"}, "`proportions` does not go with `variants`"),
        ({"table": "t", "baseline": "x"}, "needs either `counts`"),
        ({"table": "t", "outcome": "y"}, "name the columns"),
        ({"table": "t", "outcome": "y", "proportions": "p", "baseline": "x"}, "give only one"),
        ({"table": "t", "counts": ["a", "b"], "forms": ["a", "b", "c"], "baseline": "x"}, "needs 2"),
        ({"table": "t", "outcome": "y", "baseline": "x", "perturbers": "x"}, "'x' is named twice"),
        ({"table": "t", "outcome": "y", "baseline": "x", "categorical": "z"}, "'z' is under `categorical`"),
        ({"tableaux": "t", "prior": {"sigma": 0}}, "greater than"),
    ],
)
def test_a_contradictory_or_incomplete_entry_is_named(entry, message):
    with pytest.raises(ValidationError, match=message):
        GrammarSettings.model_validate(entry)
