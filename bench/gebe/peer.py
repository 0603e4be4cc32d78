"""The Python side of the GEBE benchmark. Each job prints one JSON value."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg
import scipy.sparse
import scipy.sparse.linalg
from numpy.typing import NDArray

DIM = 128
Array = NDArray[Any]
Triplets = tuple[Array, Array, Array]
Solver = Callable[[Any], Triplets]


def read(path: str) -> tuple[Any, Array, Array]:
    """Return an edge file's weights as twomode regularizes them, and the names."""
    edges = pd.read_csv(path, sep="\t", engine="pyarrow")
    rows, tops = pd.factorize(edges.iloc[:, 0])
    columns, bottoms = pd.factorize(edges.iloc[:, 1])
    del edges
    matrix = scipy.sparse.csr_matrix((np.ones(len(rows), np.float32), (rows, columns)))
    top_degrees, bottom_degrees = np.diff(matrix.indptr), np.bincount(columns)
    matrix.data *= np.repeat((top_degrees + top_degrees.mean()) ** -0.5, top_degrees)
    matrix.data *= ((bottom_degrees + bottom_degrees.mean()) ** -0.5)[matrix.indices]
    return matrix, np.asarray(tops, str), np.asarray(bottoms, str)


def propack(matrix: Any) -> Triplets:
    left, values, right = scipy.sparse.linalg.svds(matrix, DIM, solver="propack", random_state=0)
    order = np.argsort(-values)
    return left[:, order], values[order], right[order]


def randomized(multiply: Callable[[Any, Array], Array], matrix: Any) -> Triplets:
    """Use scikit-learn's 10 spare columns and 7 passes, with the cheaper Cholesky QR between them."""

    def orthonormal(block: Array) -> Array:
        factor = np.linalg.cholesky((block.T @ block).astype(np.float64))
        return np.asarray(block @ np.linalg.inv(factor).T.astype(np.float32))

    flipped = matrix.shape[0] > matrix.shape[1]
    wide, tall = (matrix.T.tocsr(), matrix) if flipped else (matrix, matrix.T.tocsr())
    block = np.random.default_rng(0).standard_normal((wide.shape[0], DIM + 10), np.float32)
    for _ in range(7):
        block = orthonormal(multiply(wide, multiply(tall, block)))
    image = multiply(tall, block)
    squares, turn = scipy.linalg.eigh(image.T @ image)
    values, turn = np.sqrt(squares[::-1][:DIM]), np.ascontiguousarray(turn[:, ::-1][:, :DIM])
    short, long = block @ turn, image @ (turn / values)
    return (long, values, short.T) if flipped else (short, values, long.T)


def solver(name: str) -> Solver:
    """Import only the library that is timed, as each brings a pool of threads."""
    if name == "sklearn":
        from sklearn.utils.extmath import randomized_svd

        return partial(randomized_svd, n_components=DIM, random_state=0)
    if name == "mkl":
        from sparse_dot_mkl import dot_product_mkl

        return partial(randomized, dot_product_mkl)
    return propack


def exact(path: str) -> list[float]:
    matrix = read(path)[0].astype(np.float64)
    values = np.sort(scipy.sparse.linalg.svds(matrix, DIM, tol=1e-3, return_singular_vectors=False))[::-1]
    return [float(value) for value in values / values[0]]


def solve(path: str, name: str, runs: str) -> dict[str, Any]:
    matrix, decompose, seconds = read(path)[0], solver(name), []
    for _ in range(int(runs)):
        start = time.perf_counter()
        values = decompose(matrix)[1]
        seconds.append(time.perf_counter() - start)
    return {"Seconds": min(seconds), "Values": (values / values[0]).tolist()}


def embed(path: str, name: str, model: str) -> float:
    decompose = solver(name)
    start = time.perf_counter()
    matrix, tops, bottoms = read(path)
    left, values, right = decompose(matrix)
    values /= values[0]
    roots = np.exp((values**2 - 1) / 2)
    left *= roots
    right *= (roots * values)[:, None]
    np.savez(
        model,
        top=left,
        bottom=right.T,
        values=values,
        tops=tops,
        bottoms=bottoms,
        offsets=matrix.indptr,
        edges=matrix.indices,
    )
    return time.perf_counter() - start


def rank(model: str) -> dict[str, Any]:
    """List ten unseen items for every user of a twomode model file."""
    with np.load(model) as arrays:
        users, items, offsets, seen = (arrays[name] for name in ("top", "bottom", "edge_offsets", "edge_bottoms"))
    start, lists, together = time.perf_counter(), [], 256
    for first in range(0, len(users), together):
        costs = -users[first : first + together] @ items.T
        bounds = offsets[first : first + together + 1]
        costs[np.repeat(np.arange(len(costs)), np.diff(bounds)), seen[bounds[0] : bounds[-1]]] = np.inf
        best = np.argpartition(costs, 10)[:, :10]
        lists.append(np.take_along_axis(best, np.argsort(np.take_along_axis(costs, best, 1)), 1))
    return {"Seconds": time.perf_counter() - start, "Lists": np.concatenate(lists).tolist()}


if __name__ == "__main__":
    jobs: dict[str, Callable[..., Any]] = {"exact": exact, "solve": solve, "embed": embed, "rank": rank}
    json.dump(jobs[sys.argv[1]](*sys.argv[2:]), sys.stdout)
