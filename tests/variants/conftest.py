import numpy as np
import pandas as pd
import pytest

from wordtide.analyses.variants.section import variant_section
from wordtide.analyses.variants.settings import VariantSettings
from wordtide.corpus.choices.observations import from_table


@pytest.fixture(scope="session")
def analyse():
    """analyse(time, {form: counts}, cluster=..., context=...) is the Section for a corpus with those counts."""

    def analyse(time, counts, settings=None, contexts=None, **columns):
        wide = pd.DataFrame({"time": np.asarray(time, float), **counts})
        wide = wide.assign(**{"context": "", "item": "", "cluster": "", "stratum": "", **columns})
        wide = wide.astype(dict.fromkeys(["item", "cluster", "stratum"], str))
        frame = wide.melt([c for c in wide if c not in counts], var_name="form", value_name="count")
        frame["period"] = [f"{time:g}" for time in frame["time"]]
        frame["form"] = pd.Categorical(frame["form"], list(counts))
        frame["context"] = pd.Categorical(frame["context"], contexts or frame["context"].unique())
        settings = {
            "forms": list(counts),
            "items": "items.csv" if "item" in columns else None,
            **(settings or {}),
        }
        return variant_section("set", frame, VariantSettings(**settings))

    return analyse


@pytest.fixture(scope="session")
def analyse_table():
    def analyse_table(path, **given):
        settings = VariantSettings(table=str(path), **given)
        return variant_section("set", from_table(settings)[0], settings)

    return analyse_table


@pytest.fixture(scope="session")
def row():
    """row(section, "estimates", model="logistic", ...) is the one row with those values."""

    def row(section, table, **values):
        frame = section.table(table)
        (index,) = frame.index[(frame[list(values)] == pd.Series(values)).all(axis=1)]
        return frame.loc[index]

    return row
