import re
from datetime import date, timedelta

import pytest
import yaml

from wordtide.config.load import load_config
from wordtide.errors import UserError
from wordtide.starter.init import propose

GERMAN = (
    "Die Regierung hat sich am Montag über die neuen Gesetze geeinigt, und sie will nicht länger warten. " * 3
)


@pytest.fixture
def init(tmp_path, monkeypatch):
    """The summary and the settings proposed for some files. The config must always load."""
    monkeypatch.chdir(tmp_path)

    def init(files, path="my: texts"):
        for name, text in files.items():
            (tmp_path / path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path / name).write_text(text)
        proposal = propose(path)
        (tmp_path / "study.yaml").write_text(proposal.config)
        assert load_config("study.yaml").corpus.path == [path]
        return proposal, yaml.load(proposal.config, yaml.BaseLoader)

    return init


def test_fields_cluster_adjust_and_language(init):
    authors = [f"Autor{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]
    files = {f"{('news', 'law')[n % 2]}/{authors[n % 25]}_{1850 + n}.txt": GERMAN for n in range(50)}
    proposal, config = init(files)
    assert config["corpus"]["fields"] == "{folder}/{name}_{year}.txt"
    assert (config["corpus"]["cluster"], config["tokens"]["language"]) == ("name", "de")
    assert "# adjust: folder" in proposal.config
    assert "50 documents, from 1850 to 1899" in proposal.summary
    assert "1850  news/Autora_1850.txt" in proposal.summary


def test_a_metadata_table_beside_the_folder(init):
    table = "Name,Written\na,1850\nb,1860\n"
    _, config = init({"a.txt": "x", "b.txt": "y", "../other.csv": "k,v\n1,2\n", "../list.csv": table})
    assert [config["corpus"][key] for key in ("metadata", "id", "date")] == ["list.csv", "Name", "Written"]


@pytest.mark.parametrize(
    ("dates", "bin"),
    [
        (range(1850, 1870), "year"),
        (range(1200, 2000, 40), "25"),
        ([f"{year}-{month:02}" for year in range(2020, 2024) for month in range(1, 13)], "quarter"),
        ([f"2020-{month:02}-15" for month in range(1, 13)], "month"),
        ([f"2020-01-{day:02}" for day in range(1, 29)], "day"),
        (["2020-01-01", "2020-02-01", "2021"], "year"),
    ],
)
def test_the_bin_suits_the_span(init, dates, bin):
    _, config = init({"t.csv": "date,body\n" + "".join(f"{date},a b c\n" for date in dates)})
    assert (config["time"]["bin"], config["corpus"]["text"]) == (bin, "body")


@pytest.mark.parametrize(
    ("files", "key"),
    [
        ({"t.csv": "written,printed,text\n1800,1850,a b c\n1810,1860,a b c\n"}, "date"),
        ({"t.csv": "year,a,b\n1850,x,y\n"}, "text"),
        ({"t.csv": "date,text\n01/02/2020,a b c\n03/04/2020,a b c\n"}, "date_order"),
        ({"letter_a.txt": "x", "letter_b.txt": "y"}, "fields"),
    ],
)
def test_it_asks_for_just_the_key_that_cannot_be_guessed(init, files, key):
    proposal, config = init(files)
    assert f"Fill in corpus.{key} " in proposal.summary
    (asked,) = [line for line in proposal.config.splitlines() if "FILL THIS IN" in line]
    assert asked.startswith(f"  # {key}:")
    assert key not in config["corpus"]


def test_nothing_readable(init):
    with pytest.raises(UserError, match=r"1850\.pdf: damaged"):
        init({"1850.pdf": "not a PDF"})


def test_a_text_dated_long_after_its_authors_death(init):
    table = "file,year,author-death\na,1850,1870\nb,1872,1870\nc,1990,1870\nd,1990,NA\n"
    proposal, _ = init({**{f"{name}.txt": "x" for name in "abcd"}, "../list.csv": table})
    assert "1 document dated long after the author's death: c.txt (1990; died 1870)" in proposal.summary


@pytest.mark.parametrize(
    ("authors", "cluster"),
    [
        ([f"Writer {n % 12}" for n in range(24)] + ["Anon.", ""] * 5, "author"),
        ([f"Writer {n}" for n in range(30)] + ["Anon."] * 5, None),
        ([form.format(n) for n in range(10) for form in ("Smith {}", "smith {}", "SMITH {}.")], None),
    ],
)
def test_authors_are_the_cluster_where_there_are_enough(init, authors, cluster):
    records = (
        f"TY  - JOUR\nAU  - {name}\nPY  - {1900 + n}\nAB  - a b\nER  -\n" for n, name in enumerate(authors)
    )
    assert init({"refs.ris": "".join(records)})[1]["corpus"].get("cluster") == cluster


def test_every_download_of_many_is_opened(init):
    record = "PMID- 1\nDP  - 2017\nAB  - a b\n\n"
    assert "Found: 80 documents" in init({f"{n}.txt": record * 2 for n in range(40)})[0].summary


def test_an_accounts_private_messages_are_not_taken_with_its_posts(init):
    posts = '[{"post": {"created_at": "2020-01-01", "lang": "en", "likes": "3", "full_text": "a b c"}}]'
    messages = '[{"message": {"createdAt": "2021-01-01", "text": "d e f"}}]'
    proposal, config = init({"posts.js": f"window.posts = {posts}", "messages.js": f"window.dm = {messages}"})
    assert config["corpus"]["text"] == "full_text"
    assert "Found: 1 document, of 2020-01-01" in proposal.summary


@pytest.mark.parametrize("files", [1, 3])
def test_a_large_table_in_order_of_date_is_judged_by_all_its_length(init, monkeypatch, files):
    monkeypatch.setattr("wordtide.starter.sample.MOST_DOCUMENTS", 600)
    monkeypatch.setattr("wordtide.starter.sample.PART_BYTES", 1 << 17)
    monkeypatch.setattr("wordtide.files.stretches.STRETCH_BYTES", 1 << 16)
    days = [date(2000, 1, 1) + timedelta(row // 2) for row in range(15_000)]
    rows = [f"{day},{'some words of a post ' * 6}\n" for day in days]
    each = len(rows) // files
    tables = {f"{n}.csv": "".join(["date,text\n", *rows[n * each :][:each]]) for n in range(files)}
    proposal, config = init(tables)
    assert config.get("time", {}).get("bin", "year") == "year"
    assert re.search(r"from 2000-01-01 to 20(19|20)-", proposal.summary)
