"""What grammars add to a study: a fit for each, to its own table or to a variant set."""

from collections.abc import Iterator

from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.config.declarations import Analysis, Task
from wordtide.config.study import Config
from wordtide.errors import suggest


def _tasks(config: Config) -> Iterator[Task]:
    for name, grammar in config.grammars.items():
        source = config.variants.get(grammar.variants)
        yield Task(
            f"grammars/{name}",
            f"{__package__}.task",
            needs=[f"hits/{grammar.variants}"] if source and not source.table else [],
            settings=(
                grammar.model_dump(),
                source and source.model_dump(),
                config.seed,
                config.time.model_dump(exclude={"bin"}),
            ),
            files=grammar.files() + (source.files() if source else []),
            free_of_text=["*"],
            chapter="Grammars",
            place=f"grammars.{name}",
        )


def _validate(config: Config) -> None:
    for name, grammar in config.grammars.items():
        if grammar.variants and grammar.variants not in config.variants:
            hint = suggest(grammar.variants, config.variants)
            raise ValueError(f"grammars.{name}.variants: there is no set '{grammar.variants}'. {hint}")


ANALYSIS = Analysis(
    order=60,
    settings=dict[str, GrammarSettings],
    tasks=_tasks,
    validate=_validate,
    needed=f"{__package__}.sources.needed",
)
