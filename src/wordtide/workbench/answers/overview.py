"""What the page opens with. It needs only the config, so it does not wait for the libraries or the corpus."""

from typing import Any

from wordtide.workbench.question import Question, as_typed
from wordtide.workbench.study import OpenStudy

SHOWN = {"queries", "forms", "exclude", "table", "by", "groups", "coded"}


def overview(study: OpenStudy, question: Question) -> dict[str, Any]:
    """The study's title, and what it keeps."""
    config = study.plan.config
    entries = {"concept": config.trends.concepts, "set": config.variants, "comparison": config.comparisons}
    kept = {
        "term": [{"name": term, "text": as_typed(term)} for term in dict.fromkeys(config.trends.terms)],
        "event": [{"name": name, "date": date} for name, date in config.events.items()],
        **{
            kind: [{"name": name, **each.model_dump(include=SHOWN)} for name, each in named.items()]
            for kind, named in entries.items()
        },
    }
    return {"title": config.report.title, "has_corpus": bool(config.corpus), "kept": kept}
