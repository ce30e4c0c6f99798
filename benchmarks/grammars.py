"""Times the grammars after loading, beside a vectorised scipy fit of the same MaxEnt model.

    python benchmarks/grammars.py hungarian_wug_otsoft.txt [--example-seconds 12]

wordtide always reduces tableaux to types.
The first line counts that step; the second gives scipy the types too.
"""

import argparse
import time

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

from wordtide.analyses.grammars.analysis import fit_rivals
from wordtide.analyses.grammars.settings import GrammarSettings
from wordtide.analyses.grammars.sources.tableaux_file import read_tableaux
from wordtide.analyses.grammars.tableaux import Tableaux
from wordtide.analyses.grammars.theories.maxent import fit_maxent


def scipy_maxent(tableaux):
    """L-BFGS-B with an analytic gradient: the log-likelihood that it reaches."""
    violations, counts = tableaux.violations, tableaux.counts
    starts, owner, totals = tableaux.starts, tableaux.owner, tableaux.totals

    def objective(weights):
        scores = -violations @ weights
        scores -= np.maximum.reduceat(scores, starts)[owner]
        log_p = scores - np.log(np.add.reduceat(np.exp(scores), starts))[owner]
        return -counts @ log_p, (counts - totals * np.exp(log_p)) @ violations

    width = violations.shape[1]
    return -minimize(objective, np.zeros(width), jac=True, method="L-BFGS-B", bounds=[(0, None)] * width).fun


def timed(work, repeats):
    """The median CPU seconds, and the result."""
    seconds = []
    for _ in range(repeats):
        start = time.process_time()
        result = work()
        seconds.append(time.process_time() - start)
    return float(np.median(seconds)), result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tableaux")
    parser.add_argument("--example-seconds", type=float, help="how long the example's whole run takes here")
    arguments = parser.parse_args()
    data = read_tableaux(GrammarSettings(tableaux=arguments.tableaux))
    listing, types = data.listing, data.tableaux
    rows, counts = listing.row.to_numpy(), listing["count"].to_numpy()
    as_filed = Tableaux(types.violations[rows], counts, np.bincount(listing.tableau)[1:])
    print(
        f"{len(as_filed.sizes):,} tableaux, {len(types.sizes):,} types, {len(data.constraints)} constraints"
    )

    cases = {
        "from the file's tableaux": (as_filed, lambda: fit_maxent(as_filed.types()[0])),
        "from types": (types, lambda: fit_maxent(types)),
    }
    for name, (tableaux, fitter) in cases.items():
        ours, fit = timed(fitter, 51)
        theirs, loglik = timed(lambda tableaux=tableaux: scipy_maxent(tableaux), 51)
        print(
            f"MaxEnt, {name}: {1000 * ours:.2f} ms; scipy {1000 * theirs:.2f} ms; ratio {ours / theirs:.2f}; "
            f"log-likelihoods {fit.loglik:.5f} and {loglik:.5f}"
        )
    seconds, rivals = timed(lambda: fit_rivals(data, fit_maxent(types), seed=0), 5)
    ratio = (
        f"; ratio to the example {seconds / arguments.example_seconds:.4f}"
        if arguments.example_seconds
        else ""
    )
    print(f"All {1 + len(rivals)} theories: {seconds:.3f} s{ratio}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
