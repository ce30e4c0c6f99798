"""Short, seeded runs of benchmarks/variant_calibration.py."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

benchmark = SimpleNamespace(
    **runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "variant_calibration.py"))
)


@pytest.mark.parametrize("curve", benchmark.CURVES)
def test_a_known_shape_gets_its_verdict(curve):
    share, right = benchmark.CURVES[curve]
    found = benchmark.verdicts(share, 20, np.random.default_rng(0))
    assert sum(found[verdict] for verdict in right) >= 18


@pytest.mark.parametrize("layout", benchmark.LAYOUTS)
def test_twelve_unlike_clusters_raise_few_false_alarms(layout):
    rng = np.random.default_rng(0)
    assert benchmark.false_changes(12, layout, 50, rng) <= 0.08
    assert benchmark.false_rejections(12, layout, 50, rng) <= 0.08
    assert benchmark.coverage(12, layout, 250, rng) >= 0.92
    assert benchmark.found_changes(12, layout, 10, rng) >= 0.7


@pytest.mark.parametrize(
    "case, least, most",
    [
        ("No change said of a constant 30%, with 1,000 tokens a period", 0.8, 1),
        ("No change said of odds that double, with 20 tokens a period", 0, 0.05),
        ("Large change found, with uneven writers", 0.9, 1),
        ("A turn reported in an S, with unlike documents", 0, 0.05),
        ("Date of a jump that decays covered", 0.9, 1),
        ("Date of a step covered", 0.9, 1),
    ],
)
def test_what_is_said_of_a_course_is_mostly_right(case, least, most):
    assert least <= benchmark.rate(case, 20) <= most


@pytest.mark.parametrize("tokens, runs", [(2, 40), (5, 8)])
def test_slopes_in_small_groups_are_within_15_percent(tokens, runs):
    part, covered = benchmark.slopes_in_small_groups(tokens, runs, np.random.default_rng(0))
    assert 0.85 < part < 1.15 and covered > 0.85
