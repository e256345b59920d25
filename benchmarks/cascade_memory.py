"""Peak memory of fitting CJCRF to fold 0 of the demo, repeated: `python benchmarks/cascade_memory.py 1 10`."""

import resource
import sys
import tracemalloc
from concurrent.futures import ProcessPoolExecutor

import pandas as pd
from cascade_fixtures import demo


def fit(copies: int) -> str:
    with demo() as (method, folds):
        constraint, frames = method.learn_constraint("RBM", folds["0"]), pd.concat([folds["0"]] * copies)
        tracemalloc.start()
        method.train_cascade("Cascade", frames, constraint)
    allocated, resident = tracemalloc.get_traced_memory()[1], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    return f"{len(frames):,} frames: {allocated / 1e6:.0f} MB allocated in fitting, {resident / 1e6:.0f} MB resident"


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print(*pool.map(fit, map(int, sys.argv[1:])), sep="\n")
