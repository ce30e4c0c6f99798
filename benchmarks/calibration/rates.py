"""How often the constant-rate test errs, with the limits, contexts and span that it picks. From the project's folder:

python -m benchmarks.calibration.rates [RUNS]
"""

import sys

import numpy as np
from scipy.special import expit, logit

from wordtide.analyses.variants.fits.leads import find_leads
from wordtide.stats.curves.counts import FormCounts
from wordtide.stats.curves.shapes import find_shape
from wordtide.stats.curves.testable import constant_rate_test

PERIODS, TOKENS, LAG = 20, 200, 30  # decades from 1800; in each context; years from one context to the next
YEARS = 1800.0 + 10 * np.arange(PERIODS)


def s_curve(context, slope=0.05):
    return expit(slope * (YEARS - 1860 - LAG * context))


def fading(share, start):
    return share * np.exp(-np.maximum(YEARS - start, 0) / 40)


# Each context's shares. The first two lie LAG apart, where the rate is constant.
CONSTANT = {
    "plain": [s_curve(0), s_curve(1), s_curve(2)],
    "a ceiling of 60%": [0.6 * s_curve(at) for at in range(3)],
    "a slight ceiling of 96%": [0.96 * s_curve(at) for at in range(3)],
    "a floor of 15% and a ceiling of 85%": [0.15 + 0.7 * s_curve(at) for at in range(3)],
    "one of three contexts turns": [s_curve(0), s_curve(1), fading(s_curve(1), 1880)],
    "one of two contexts turns late": [s_curve(0), fading(s_curve(1), 1930)],
    "both contexts stall midway": [
        expit(0.05 * (np.minimum(YEARS, 1910) - 1880 - LAG * at)) for at in range(2)
    ],
    "both contexts turn late": [fading(s_curve(0), 1930), fading(s_curve(1), 1930)],
}
VARIABLE = {
    "plain": [s_curve(0, 0.035), s_curve(1, 0.07)],
    "a ceiling of 60%": [0.6 * s_curve(0, 0.035), 0.6 * s_curve(1, 0.07)],
    "one of two contexts turns late": [s_curve(0, 0.035), fading(s_curve(1, 0.07), 1930)],
}
NOISY = ("plain", "one of two contexts turns late")


def tested(shares, random, noise):
    """The test on one draw of tokens. `noise` is the standard deviation of each period's own log odds."""
    context, period = np.divmod(np.arange(np.size(shares)), PERIODS)
    new = random.binomial(TOKENS, expit(logit(np.ravel(shares)) + random.normal(0, noise, len(period))))
    sample = FormCounts(YEARS[period], period, context, 0 * period, (), np.column_stack([TOKENS - new, new]))
    shapes = {at: find_shape(sample.rows(context == at).pooled()) for at in range(len(shares))}
    return constant_rate_test(sample, shapes)


def outcomes(shares, runs, noise=0):
    """The shares of runs with a verdict, a rejection, and the first lag told; and the share of those covered."""
    random = np.random.default_rng(0)
    tests = [test for test in (tested(shares, random, noise) for _ in range(runs)) if test.fits]
    leads = [find_leads(t.rates, not t.p < 0.05) for t in tests if t.contexts[:2] == [0, 1]]
    told = [each.lags[1] for each in leads if each and each.is_one_lag and 1 in each.lags]
    covered = [lag.low <= LAG <= lag.high for lag in told]
    rejected = sum(test.p < 0.05 for test in tests)
    return len(tests) / runs, rejected / runs, len(told) / runs, np.mean(covered or np.nan)


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    print("| Truth | Period noise | Tested | Constant rate rejected | Lag told | Lag covered |")
    print("|---" * 6 + "|")
    for truth, cases in (("One rate", CONSTANT), ("Rates differ twofold", VARIABLE)):
        for name, shares in cases.items():
            for noise in (0, 0.3) if name in NOISY else (0,):
                verdicts, rejected, told, covered = outcomes(shares, runs, noise)
                lag = f"{told:.0%} | " + f"{covered:.0%}" * bool(told) if cases is CONSTANT else "|"
                print(f"| {truth}, {name} | {noise} | {verdicts:.0%} | {rejected:.0%} | {lag} |", flush=True)
