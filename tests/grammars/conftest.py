import pytest

from wordtide.analyses.grammars.section import grammar_section
from wordtide.analyses.grammars.settings import GrammarSettings


@pytest.fixture(scope="session")
def grammar():
    """grammar(table=path, ...) is the section of that config entry."""

    def run(observations=None, seed=0, **entry):
        entry = {key: str(value) if key in ("table", "tableaux") else value for key, value in entry.items()}
        return grammar_section("test", GrammarSettings.model_validate(entry), seed, observations)

    return run


@pytest.fixture(scope="session")
def weights():
    """weights(section) is one model's rows of the weights table, by constraint."""
    return lambda section, model="maxent": (
        section.table("weights").query("model == @model").set_index("constraint")
    )


@pytest.fixture(scope="session")
def said():
    """All of a section's findings as one text."""
    return lambda section: " ".join(finding.text for finding in section.findings)


@pytest.fixture(scope="session")
def write(tmp_path_factory):
    """write(text or frame) is the path of a new data.csv."""

    def written(content):
        path = tmp_path_factory.mktemp("grammar") / "data.csv"
        path.write_text(content if isinstance(content, str) else content.to_csv(index=False), newline="")
        return path

    return written
