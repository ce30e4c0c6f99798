"""What grammars add to a study: a fit for each, to its own table or to a variant set."""

from functools import partial

from wordtide.analyses.choice_tasks import check_glmm, check_sets_exist, choice_tasks
from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.config.declarations import Analysis
from wordtide.config.study import Config
from wordtide.errors import placed


def _check(config: Config) -> None:
    for name, grammar in config.grammars.items():
        if grammar.speaker:
            with placed(f"grammars.{name}.speaker"):
                check_glmm()


ANALYSIS = Analysis(
    order=60,
    settings=dict[str, GrammarSettings],
    tasks=partial(choice_tasks, "grammars"),
    validate=partial(check_sets_exist, "grammars"),
    check=_check,
    needed=f"{__package__}.sources.needed",
)
