"""The study as a plain script. It fits a sample of the words, and says how long all of them would take."""

import json
import random
import time

import nltk
import numpy as np
import statsmodels.api as sm
from common import OUTPUT, PYTHON_WORD, speeches
from scipy import stats

SAMPLE = 150

start, tokenize = time.perf_counter(), nltk.RegexpTokenizer(PYTHON_WORD).tokenize
by_year = nltk.ConditionalFreqDist(
    (year, token) for year, text in speeches() for token in tokenize(text.lower().replace("’", "'"))
)
counted = time.perf_counter() - start
years = np.array(sorted(map(int, by_year)))
totals = np.array([by_year[str(year)].N() for year in years])
centred = years - years.mean()
overall = sum(by_year.values(), start=type(by_year["1946"])())
words = sorted(word for word, total in overall.items() if total >= 20)

fits = {}
start = time.perf_counter()
for word in random.Random(0).sample(words, SAMPLE):
    counts = np.array([by_year[str(year)][word] for year in years])
    rates = counts / totals
    line = stats.linregress(years, rates)
    permuted = stats.permutation_test(
        (rates,),
        lambda y, axis: y @ centred,
        permutation_type="pairings",
        n_resamples=9999,
        vectorized=True,
        rng=0,
    )
    logistic = sm.GLM(
        np.column_stack([counts, totals - counts]), sm.add_constant(centred), sm.families.Binomial()
    )
    fits[word] = {"ols_slope": line.slope, "ols_perm_p": permuted.pvalue, "slope": logistic.fit().params[1]}
sampled = time.perf_counter() - start

with open(OUTPUT, "w") as file:
    json.dump(
        {
            "fits": fits,
            "counted": counted,
            "sampled_seconds": sampled,
            "all_seconds": sampled * len(words) / SAMPLE,
        },
        file,
    )
