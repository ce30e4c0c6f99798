"""What variant sets add to a study: for each, a search of the corpus unless it has a table, and a fit."""

from collections.abc import Iterator

from wordtide.analyses.variants.settings import VariantSettings, refuse_too_many
from wordtide.config.declarations import Analysis, Screened, Task
from wordtide.config.study import Config
from wordtide.errors import UserError, placed

QUERY_SETTINGS = {
    "forms",
    "exclude",
    "coded",
    "contexts",
    "columns",
    "context",
    "items",
    "where",
    "recode",
    "cluster",
    "adjust",
}
OBSERVED = ["time", "period", "form", "context", "item", "cluster", "stratum", "count", "own_date"]
HIT_COLUMNS = [
    "hit",
    "id",
    "date",
    "form",
    "match",
    "keep",
    "set_form",
    "set_context",
    "set_item",
    "set_count",
]


def _tasks(config: Config) -> Iterator[Task]:
    for name, variant in config.variants.items():
        if not variant.table:
            assert config.corpus
            tokens = config.tokens
            yield Task(
                f"hits/{name}",
                f"{__package__}.find_task",
                needs=["catalogue", "repeats"],
                settings=(
                    variant.model_dump(include=QUERY_SETTINGS),
                    tokens.model_dump(include={"language", "language_rules", "lowercase"}),
                    config.corpus.model_dump(include={"cluster", "adjust"}),
                ),
                files=[*variant.files(), *filter(None, [tokens.spellings])],
                reads_text=True,
                screened=[
                    Screened("variants/*/observations.parquet", OBSERVED),
                    Screened(
                        "variants/*/hits.csv",
                        HIT_COLUMNS,
                        text=["left", "right"],
                        matches=["match"],
                        sorted_by=["id", "hit"],
                    ),
                ],
                place=f"variants.{name}",
            )
        yield Task(
            f"variants/{name}",
            f"{__package__}.fit_task",
            needs=[] if variant.table else [f"hits/{name}"],
            settings=(
                variant.model_dump(),
                config.events,
                variant.table and config.time.model_dump(exclude={"bin"}),
            ),
            files=variant.files(),
            free_of_text=["*"],
            chapter="Variant sets",
            place=f"variants.{name}",
        )


def _validate(config: Config) -> None:
    for name, variant in config.variants.items():
        if not (config.corpus or variant.table):
            raise ValueError(f"variants.{name} needs a table, or corpus.path to search")


def _check(config: Config) -> None:
    from wordtide.corpus.queries.syntax import parse, parse_context, parse_measure
    from wordtide.corpus.tokens.tokenizers import Tokenizer

    for name, variant in config.variants.items():
        if not (variant.recode or variant.where):  # these may leave fewer
            with placed(f"variants.{name}"):
                refuse_too_many(variant.forms or variant.counts, variant.contexts)
        forms = variant.forms if isinstance(variant.forms, dict) else {}
        queries = {f"forms.{form}": ways for form, ways in forms.items()}
        if not (forms or variant.table) and variant.items in (None, "stems"):
            queries["forms"] = list(variant.forms)  # each name is its query
        patterns = {f"contexts.{context}": ways for context, ways in variant.contexts.items()}
        patterns["exclude"], measures = variant.exclude, {}
        for column, definition in variant.columns.items():
            if column.lower() in (*HIT_COLUMNS, "left", "right"):
                raise UserError(
                    f"variants.{name}.columns: hits.csv has a column '{column}'. Choose another name."
                )
            if isinstance(definition, str):
                measures[f"columns.{column}"] = [definition]
            else:
                patterns |= {f"columns.{column}.{value}": ways for value, ways in definition.items()}
        for parser, places in ((parse, queries), (parse_context, patterns), (parse_measure, measures)):
            for place, texts in places.items():
                with placed(f"variants.{name}.{place}"):
                    for text in texts:
                        parser(text, Tokenizer.of(config.tokens))


ANALYSIS = Analysis(
    order=50,
    settings=dict[str, VariantSettings],
    tasks=_tasks,
    validate=_validate,
    check=_check,
    needed=f"{__package__}.sources.needed",
)
