"""What discoveries add to a study. They need no settings, so none of their tasks reads the user's terms."""

from collections.abc import Iterator

from wordtide.config.declarations import Analysis, Task
from wordtide.config.study import Config

CHAPTER, FOLDER = "Discoveries", "discoveries"


def _tasks(config: Config) -> Iterator[Task]:
    if not (config.corpus and config.discoveries):
        return
    yield from ()


ANALYSIS = Analysis(order=20, settings=bool, default=True, tasks=_tasks)
