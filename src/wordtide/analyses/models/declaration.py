"""What models add to a study: a regression for each, on its own table or on a variant set."""

from functools import partial

from wordtide.analyses.choice_tasks import check_sets_exist, choice_tasks
from wordtide.analyses.models.settings import ModelSettings
from wordtide.config.declarations import Analysis
from wordtide.config.study import Config
from wordtide.errors import placed


def _check(config: Config) -> None:
    for name, model in config.models.items():
        from wordtide.analyses.models.checks import checked_formula

        with placed(f"models.{name}.formula"):
            checked_formula(model)


ANALYSIS = Analysis(
    order=65,
    settings=dict[str, ModelSettings],
    tasks=partial(choice_tasks, "models"),
    validate=partial(check_sets_exist, "models"),
    check=_check,
    needed=f"{__package__}.needed",
)
