import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from wordtide.analyses.models.section import model_section
from wordtide.analyses.models.settings import ModelSettings


@pytest.fixture(scope="session")
def model():
    """model(path, formula, ...) is the section of that config entry."""
    return lambda table, formula, **entry: model_section(
        "test", ModelSettings.model_validate({"table": str(table), "formula": formula, **entry})
    )


@pytest.fixture(scope="session")
def said():
    """All of a section's findings as one text."""
    return lambda section: " ".join(finding.text for finding in section.findings)


@pytest.fixture(scope="session")
def tokens():
    """Tokens whose form `y` depends on year, genre and writer, but not on noise."""
    draw, size = np.random.default_rng(0), 1500
    frame = pd.DataFrame(
        {
            "year": draw.integers(1600, 1700, size),
            "genre": draw.choice(["play", "Letter", "sermon"], size),
            "noise": draw.choice(["a", "b"], size),
            "length": draw.integers(1, 9, size),
            "writer": draw.integers(0, 30, size),
        }
    )
    log_odds = (frame.year - 1650) / 25 + (frame.genre == "play") + draw.normal(0, 0.7, 30)[frame.writer]
    return frame.assign(y=1 * (draw.random(size) < expit(log_odds)))
