"""What trends add to a study: a description of the corpus, the scan of its words, and the user's terms."""

from collections.abc import Iterator

from wordtide.analyses import marks
from wordtide.analyses.trends.settings import TrendSettings
from wordtide.config.declarations import Analysis, Task
from wordtide.config.study import Config
from wordtide.errors import placed
from wordtide.layout import PRIVATE, TERMS

SCAN = f"{PRIVATE}/scan"


def _tasks(config: Config) -> Iterator[Task]:
    if not (corpus := config.corpus):
        return
    trends, asked = config.trends, {"terms", "concepts"}
    yield Task(
        "terms",
        f"{__package__}.terms_task",
        needs=["counts", "repeats"],
        settings=trends.model_dump(include=asked),
        reads_text=True,
        free_of_text=[TERMS],
    )
    yield Task(
        "scan",
        f"{__package__}.scan_task",
        needs=["counts", "repeat_counts"],
        settings=(trends.model_dump(exclude=asked), corpus.cluster, corpus.adjust, config.seed),
    )
    yield Task(
        "overview",
        f"{__package__}.overview.task",
        needs=["counts", "repeat_counts"],
        settings=corpus.adjust,
        free_of_text=["*"],
        chapter="The corpus",
    )
    yield Task(
        "trends",
        f"{__package__}.rank_task",
        needs=["scan", "terms", "kinds"],
        settings=marks.settings(config),
        free_of_text=["*"],
        chapter="Word trends",
    )


def _validate(config: Config) -> None:
    if not config.corpus and (config.trends.terms or config.trends.concepts):
        raise ValueError("trends needs a corpus: give corpus.path")


def _check(config: Config) -> None:
    from wordtide.corpus.queries.syntax import parse
    from wordtide.corpus.tokens.tokenizers import Tokenizer

    queries = {"trends.terms": config.trends.terms}
    queries |= {f"trends.concepts.{name}": members for name, members in config.trends.concepts.items()}
    for place, texts in queries.items():
        with placed(place):
            for text in texts:
                parse(text, Tokenizer.of(config.tokens))


ANALYSIS = Analysis(order=10, settings=TrendSettings, tasks=_tasks, validate=_validate, check=_check)
