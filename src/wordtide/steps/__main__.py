"""Runs one task of a planned study: python -m wordtide.steps STAMP [THREADS [LOG]]"""

import gc
import os
import sys

# Matrix products differ in their last bits with the number of threads. This must precede numpy's import.
for variable in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
    os.environ[variable] = "1"


def main(stamp: str, threads: str = "1", log: str = os.devnull) -> None:
    # Imports make millions of objects and no garbage.
    gc.set_threshold(200_000, 50, 100)
    from pathlib import Path

    from wordtide.errors import reported
    from wordtide.steps.job import perform
    from wordtide.study import territory
    from wordtide.study.plan import Plan

    with reported():
        output = Path(stamp).parents[2]
        territory.join(output)
        plan = Plan.load(output)
        task = next(task for task in plan.tasks.values() if output / task.stamp == Path(stamp))
        Path(log).write_text("\n".join(perform(plan, task, int(threads))), errors="replace")
    gc.freeze()


if __name__ == "__main__":
    main(*sys.argv[1:])
