"""What events add to a study: for each, a test of its words, terms and variant sets, and one of its phrases."""

import glob
from collections.abc import Iterator

from wordtide import layout
from wordtide.analyses.marks import event_date
from wordtide.config.declarations import Analysis, Task
from wordtide.config.study import Config
from wordtide.corpus.model import Documents
from wordtide.errors import UserError, placed
from wordtide.files.spans import Span

CHAPTER = "Events"


def _tasks(config: Config) -> Iterator[Task]:
    corpus, sets = config.corpus, config.variants
    design = corpus and (corpus.cluster, corpus.adjust, config.trends.min_count)
    for name, date in config.events.items():
        yield Task(
            f"events/{name}",
            f"{__package__}.task",
            needs=["counts", "repeat_counts", "kinds", "terms"] * bool(corpus)
            + [f"hits/{each}" for each in sets if not sets[each].table],
            settings=(
                date,
                design,
                {each: sets[each].model_dump() for each in sets},
                config.time.model_dump(),
            ),
            files=[path for each in sets.values() for path in each.files()],
            free_of_text=["*"],
            chapter=CHAPTER,
            place=f"events.{name}",
        )
        if corpus and config.discoveries:
            # No wildcard: it would reach the figures' data, which have counts by period.
            folder = glob.escape(layout.folder("events", name))
            yield Task(
                f"event_phrases/{name}",
                f"{__package__}.phrase_task",
                needs=["phrase_counts", "repeat_counts"],
                settings=(date, design),
                reads_text=True,
                free_of_text=[f"{folder}/{part}phrases.csv" for part in ("", "main_", "other_")],
                chapter=CHAPTER,
                place=f"events.{name}",
            )


def _validate(config: Config) -> None:
    if config.events and not (config.corpus or any(each.table for each in config.variants.values())):
        raise ValueError("events needs corpus.path, or a table under variants")


def _check(config: Config) -> None:
    for name, date in config.events.items():
        with placed(f"events.{name}"):
            event = event_date(date)
            if not config.corpus:
                _require_in_a_table(config, event)


def _check_documents(config: Config, documents: Documents) -> None:
    from wordtide.analyses.events.dates import Dates

    dates = Dates.of(documents.date)
    for name, date in config.events.items():
        with placed(f"events.{name}"):
            try:
                dates.require_both_sides(event_date(date), "the corpus")
            except UserError as error:
                _require_in_a_table(config, event_date(date), error)


def _require_in_a_table(config: Config, event: Span, *errors: UserError) -> None:
    """An event outside the corpus may belong to a table of another age. If it does not, the first error stands."""
    for name, settings in config.variants.items():
        if settings.table:
            from wordtide.analyses.events.shares import split_of_set
            from wordtide.corpus.choices.observations import from_table

            try:
                split_of_set(name, from_table(settings, config.time)[0], event)
                return
            except UserError as error:
                errors += (error,)
    raise errors[0]


ANALYSIS = Analysis(
    order=30,
    settings=dict[str, str],
    tasks=_tasks,
    validate=_validate,
    check=_check,
    check_documents=_check_documents,
)
