"""What trends add to a study: a description of the corpus, the scan of its words, and the user's terms."""

from collections.abc import Iterator

from wordtide.analyses import marks
from wordtide.analyses.trends.settings import TrendSettings
from wordtide.config.declarations import Analysis, Screened, Task
from wordtide.config.study import Config
from wordtide.errors import placed
from wordtide.layout import PRIVATE, TERMS

SCAN = f"{PRIVATE}/scan"
NOISE = f"{PRIVATE}/noise.arrow"
MAKEUP = "counts/term_{}.parquet"
MAKEUP_COLUMNS = {
    "types": ["term", "type", "count"],
    "parts": ["term", "role", "part", "period", "count"],
    "uses": ["term", "document", "type", "count"],
}
HIT_COLUMNS = ["hit", "id", "date", "form", "keep", "set_form", "set_count"]


def _tasks(config: Config) -> Iterator[Task]:
    if not (corpus := config.corpus):
        return
    trends, asked = config.trends, {"terms", "concepts", "listed_hits"}
    yield Task(
        "terms",
        f"{__package__}.terms.task",
        needs=["counts", "repeats", "kinds"],
        settings=trends.model_dump(include=asked),
        files=trends.coded_files(),
        reads_text=True,
        free_of_text=[TERMS],
        screened=[
            *(
                Screened(MAKEUP.format(kind), columns, matches=["type", "part"], spaced=True)
                for kind, columns in MAKEUP_COLUMNS.items()
            ),
            Screened("trends/terms/*/hits.csv", HIT_COLUMNS, ["left", "match", "right"], needs_corpus=True),
        ],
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
    from wordtide.corpus.queries.syntax import is_context, parse, parse_context
    from wordtide.corpus.tokens.tokenizers import Tokenizer

    typed = [("trends.terms", config.trends.terms, list[str]())]
    typed += [(f"trends.concepts.{name}", c.queries, c.exclude) for name, c in config.trends.concepts.items()]
    for place, queries, patterns in typed:
        with placed(place):
            for query in queries:
                parse(query, Tokenizer.of(config.tokens))
            for pattern in patterns:
                (parse_context if is_context(pattern) else parse)(pattern, Tokenizer.of(config.tokens))


ANALYSIS = Analysis(
    order=10,
    settings=TrendSettings,
    tasks=_tasks,
    validate=_validate,
    check=_check,
    needed=f"{__package__}.terms.needed",
)
