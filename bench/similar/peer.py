"""Print the seconds that SciPy takes to list every item's ten nearest by cosine with shrinkage."""

import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import scipy.io

BLOCK, LENGTH, SHRINKAGE = 1000, 10, 100

users = scipy.io.mmread(sys.argv[1]).tocsr().astype(np.float32)
start = time.perf_counter()
items = users.T.tocsr()
norms = np.sqrt(np.diff(items.indptr)).astype(np.float32)


def lists(first: int) -> list[np.ndarray]:
    counts = items[first : first + BLOCK] @ users
    rows = np.repeat(np.arange(first, first + counts.shape[0]), np.diff(counts.indptr))
    losses = -counts.data / (norms[rows] * norms[counts.indices] + SHRINKAGE)
    losses[rows == counts.indices] = 0
    return [
        counts.indices[lo + np.argpartition(losses[lo:hi], min(LENGTH, hi - lo - 1))[:LENGTH]]
        for lo, hi in pairwise(counts.indptr)
        if hi > lo
    ]


with ThreadPoolExecutor() as pool:
    list(pool.map(lists, range(0, items.shape[0], BLOCK)))
print(time.perf_counter() - start)
