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
