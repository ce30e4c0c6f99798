"""What a query's hits are made of, and what stands near them, within the dates and documents that are chosen."""

from typing import Any

from wordtide.analyses.discoveries.collocates.measures import CollocateFinder
from wordtide.analyses.discoveries.collocates.section import collocate_section
from wordtide.analyses.trends.terms.makeup import makeup_of
from wordtide.corpus.queries.syntax import parse
from wordtide.errors import UserError
from wordtide.workbench.answers.lines import chosen_hits
from wordtide.workbench.answers.subjects import concept_of, found_for, set_of
from wordtide.workbench.question import Question
from wordtide.workbench.study import OpenStudy

MOST_TYPES = 20_000  # that are sent to the page


def types(study: OpenStudy, question: Question) -> dict[str, Any]:
    """The words that were matched, the commonest first."""
    desk = study.desk
    hits = chosen_hits(desk, found_for(desk, study.config, question), question)
    table = makeup_of(desk.corpus, hits).types
    return {
        "total": len(table),
        "hits": table["count"].sum(),
        "rows": table.head(MOST_TYPES).to_dict("records"),
    }


def collocates(study: OpenStudy, question: Question) -> dict[str, Any]:
    """The collocates over the whole corpus, the strongest first, and the findings on them."""
    desk, config = study.desk, study.config
    if not desk.corpus.streams.is_running_text:
        raise UserError("N-gram counts have no running text, so collocates cannot be found in them.")
    # logDice sets a word's count beside the query against its count in the whole corpus.
    everywhere = question.model_copy(update={"first": "", "where": {}, "by": ""})
    hits = chosen_hits(desk, found_for(desk, config, everywhere), everywhere)
    if question.has_forms:
        name, settings = set_of(config, question)
        name = dict(enumerate(settings.forms)).get(question.focus, name)
        queries = (
            settings.forms.get(name, [])
            if isinstance(settings.forms, dict)
            else [name] * (name in settings.forms)
        )
    else:
        name, concept = concept_of(config, question)
        queries = concept.queries
    found = desk.remembered("collocates", lambda: CollocateFinder(desk.corpus, desk.design)).of(hits)
    members = [] if question.has_forms else queries
    findings = [each.text for each in collocate_section(name, found, members).findings]
    table = found.table[["collocate", "count", "log_dice", "verdict", "q", "kind"]]
    # Only a sequence of tokens can stand beside a ~, to find the lines that have a collocate.
    is_plain = len(queries) == 1 and isinstance(
        parse(queries[0], desk.corpus.streams.lexicon.tokenizer), list
    )
    rows = table.head(MOST_TYPES).to_dict("records")
    return {"total": len(table), "findings": findings, "rows": rows, "query": queries[0] if is_plain else ""}
