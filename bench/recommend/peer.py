"""Print the seconds that RP3β in SciPy, or EASE in NumPy, takes to fit and to list 20 items for every user."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any

import numpy as np
import scipy.io
import scipy.linalg
from scipy import sparse

BLOCK, LENGTH = 1000, 20
BETA, NEIGHBORS = 0.3, 200
LAMBDA, MOST_NODES = 100, 8192  # as in twomode, EASE keeps the smaller side's nodes of highest degree


def in_blocks(job: Callable[[slice], Any], count: int) -> list[Any]:
    with ThreadPoolExecutor() as pool:
        return list(pool.map(job, (slice(first, first + BLOCK) for first in range(0, count, BLOCK))))


def largest(matrix: Any, count: int) -> Any:
    """Keep the largest entries of each sparse row."""
    for lo, hi in pairwise(matrix.indptr):
        if hi - lo > count:
            row = matrix.data[lo:hi]
            row[np.argpartition(row, -count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix


def walk(users: Any) -> None:
    items = users.T.tocsr()
    item_degrees = np.maximum(np.diff(items.indptr), 1).astype(np.float32)
    user_degrees = np.maximum(np.diff(users.indptr), 1).astype(np.float32)
    first = (sparse.diags_array(1 / item_degrees) @ items).tocsr()
    second = (sparse.diags_array(1 / user_degrees) @ users @ sparse.diags_array(item_degrees**-BETA)).tocsr()
    ties = sparse.vstack(in_blocks(lambda rows: largest(first[rows] @ second, NEIGHBORS), items.shape[0]), "csr")

    def lists(rows: slice) -> Any:
        scores = users[rows] @ ties
        return largest(scores - scores.multiply(users[rows]), LENGTH)

    in_blocks(lists, users.shape[0])


def ease(users: Any) -> None:
    by_user = users.shape[0] < users.shape[1]
    side = users if by_user else users.T.tocsr()
    members = np.sort(np.argsort(-np.diff(side.indptr), kind="stable")[:MOST_NODES])
    part = side[members]
    gram = (part @ part.T).toarray()
    gram[np.diag_indices_from(gram)] += LAMBDA
    inverse = scipy.linalg.inv(gram, overwrite_a=True, check_finite=False)
    if by_user:
        columns = part.T.tocsr()
        blocks = in_blocks(lambda rows: columns[rows].multiply(columns[rows] @ inverse).sum(axis=1), columns.shape[0])
        residuals = 1 - np.concatenate(blocks)
    else:
        users = users[:, members]
        inverse /= -np.diag(inverse).copy()

    def lists(rows: slice) -> Any:
        history = users[rows]
        scores = (history @ columns) @ inverse @ part / residuals if by_user else history @ inverse
        scores[history.nonzero()] = -np.inf
        return np.argpartition(scores, -LENGTH)[:, -LENGTH:]

    in_blocks(lists, users.shape[0])


edges = sparse.csr_array(scipy.io.mmread(sys.argv[2], spmatrix=False)).astype(np.float32)
start = time.perf_counter()
{"walk": walk, "ease": ease}[sys.argv[1]](edges)
print(time.perf_counter() - start)
