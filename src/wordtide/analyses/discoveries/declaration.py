"""What discoveries add to a study. Only the collocates depend on the user's terms."""

from collections.abc import Iterator

from wordtide.config.declarations import Analysis, Screened, Task
from wordtide.config.study import Config
from wordtide.layout import SPELLINGS

CHAPTER, FOLDER = "Discoveries", "discoveries"
PAIRS, USES = "counts/replacements.json", "counts/usage.json"


def _tasks(config: Config) -> Iterator[Task]:
    if not (config.corpus and config.discoveries):
        return
    yield from _context_tasks()
    yield from _phrase_tasks(config)


def _context_tasks() -> Iterator[Task]:
    # The scan's key has every setting that this reads. Its examples are running text, so are not declared free.
    yield Task(
        "contexts",
        f"{__package__}.contexts_task",
        needs=["scan", "kinds", "repeats"],
        reads_text=True,
        free_of_text=[PAIRS, USES, SPELLINGS],
    )
    for name in ("replacements", "usage"):
        yield Task(
            name,
            f"{__package__}.{name}.task",
            needs=["contexts"],
            free_of_text=[f"{FOLDER}/*"],
            chapter=CHAPTER,
        )


def _phrase_tasks(config: Config) -> Iterator[Task]:
    assert config.corpus
    trends = config.trends
    design = config.corpus.cluster, config.corpus.adjust, trends.by, config.seed
    yield Task(
        "phrase_counts",
        f"{__package__}.phrases.count_task",
        needs=["kinds", "repeats"],
        settings=trends.min_count,
        reads_text=True,
    )
    # An archive holds no phrase's counts by period either, as a period may be a single document.
    yield Task(
        "phrases",
        f"{__package__}.phrases.task",
        needs=["phrase_counts", "repeat_counts"],
        settings=(design, config.events),
        reads_text=True,
        free_of_text=[f"{FOLDER}/phrases.csv", f"{FOLDER}/*_phrases.csv"],
        chapter=CHAPTER,
    )
    if trends.terms or trends.concepts:
        yield Task(
            "collocates",
            f"{__package__}.collocates.task",
            needs=["terms", "kinds", "repeat_counts"],
            settings=design,
            reads_text=True,
            free_of_text=["*/collocates.*", "*/collocates_by_era.csv"],
            screened=[
                Screened(
                    "*/collocates_by_group.csv", ["group", "uses", "collocate", "count", "log_dice", "kind"]
                )
            ],
            chapter="Your terms",
        )


ANALYSIS = Analysis(order=20, settings=bool, default=True, tasks=_tasks)
