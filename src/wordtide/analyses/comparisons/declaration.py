"""What comparisons add to a study: for each, a test of its words and terms, and one of its phrases."""

import glob
from collections.abc import Iterator

from wordtide import layout
from wordtide.analyses import marks
from wordtide.analyses.comparisons.settings import ComparisonSettings
from wordtide.config.declarations import Analysis, Task
from wordtide.config.study import Config
from wordtide.corpus.model import Documents
from wordtide.errors import placed

CHAPTER = "Comparisons"


def _tasks(config: Config) -> Iterator[Task]:
    if not (corpus := config.corpus):
        return
    design = corpus.cluster, corpus.adjust, config.trends.min_count, marks.settings(config)
    for name, comparison in config.comparisons.items():
        yield Task(
            f"comparisons/{name}",
            f"{__package__}.task",
            needs=["counts", "repeat_counts", "kinds", "terms"],
            settings=(comparison.model_dump(), design),
            free_of_text=["*"],
            chapter=CHAPTER,
            place=f"comparisons.{name}",
        )
        if config.discoveries:
            # No wildcard: it would reach the figures' data, which have counts by period.
            folder = glob.escape(layout.folder("comparisons", name))
            yield Task(
                f"comparison_phrases/{name}",
                f"{__package__}.phrase_task",
                needs=["phrase_counts", "repeat_counts"],
                settings=(comparison.model_dump(), design),
                reads_text=True,
                free_of_text=[f"{folder}/{part}phrases.csv" for part in ("", "main_", "other_", "gaps_in_")],
                chapter=CHAPTER,
                place=f"comparisons.{name}",
            )


def _validate(config: Config) -> None:
    if config.comparisons and not config.corpus:
        raise ValueError("comparisons needs a corpus: give corpus.path")


def _check_documents(config: Config, documents: Documents) -> None:
    for name, comparison in config.comparisons.items():
        with placed(f"comparisons.{name}"):
            comparison.chosen(documents.metadata, [])


ANALYSIS = Analysis(
    order=40,
    settings=dict[str, ComparisonSettings],
    tasks=_tasks,
    validate=_validate,
    check_documents=_check_documents,
)
