"""Do one job of the sweep with the usual Python tools: peer.py JOB INPUT [BMERCATOR].

A job that is a long sum over rows is done on random rows for a few seconds, and its time is scaled up.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import networkit as nk
import numpy as np
import pandas as pd
import scipy.stats
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import LinearOperator, bicgstab, svds
from sklearn.cluster import SpectralCoclustering
from sklearn.utils.extmath import randomized_svd

LISTS = 1000
PATIENCE = 0.3  # a quicker job is repeated
SAMPLING = 2.0  # the seconds spent on one sum over rows
RANDOM = np.random.default_rng(0)

# A job returns the seconds that the work it skipped would have taken.
Job = Callable[[], float]


def read(path: str) -> tuple[Any, Any, Any]:
    table = pd.read_csv(path, sep="\t", engine="pyarrow")
    (rows, tops), (columns, bottoms) = pd.factorize(table["top"]), pd.factorize(table["bottom"])
    weights = table["weight"].to_numpy(np.float32) if "weight" in table else np.ones(len(rows), np.float32)
    return sparse.csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32)))), tops, bottoms


def binary(a: Any) -> Any:
    return sparse.csr_array((np.ones(a.nnz, np.float32), a.indices, a.indptr), a.shape)


def is_dense(a: Any) -> bool:
    return bool(a.nnz > 0.05 * a.shape[0] * a.shape[1])


def blocks(a: Any, back: Any) -> Iterator[tuple[slice, float]]:
    """Cut the rows, in random order, into blocks of about 2e7 wedges, each with its share of them."""
    wedges = np.concatenate([[0], np.cumsum(a @ np.diff(back.indptr).astype(float))])
    cuts = np.unique([0, *np.searchsorted(wedges, np.arange(2e7, wedges[-1], 2e7)[: a.shape[0]]), a.shape[0]])
    if wedges[-1] > 2e7 * a.shape[0]:
        cuts = np.arange(a.shape[0] + 1)
    for i in RANDOM.permutation(len(cuts) - 1):
        yield slice(cuts[i], cuts[i + 1]), (wedges[cuts[i + 1]] - wedges[cuts[i]]) / wedges[-1]


def each_common(a: Any, use: Callable[[slice, Any], object]) -> float:
    """Hand use the counts of common neighbors, a block of rows at a time."""
    if is_dense(a):
        full = a.toarray()
        use(slice(None), sparse.csr_array(full @ full.T))
        return 0
    back, done = a.T.tocsr(), 0.0
    start = time.perf_counter()
    for rows, share in blocks(a, back):
        use(rows, a[rows] @ back)
        done += share
        if (spent := time.perf_counter() - start) > SAMPLING and done < 0.999:
            return spent * (1 / done - 1)
    return 0


def measure(a: Any) -> float:
    """Count P(m) and the four-cycles of each node, on both sides."""

    def tally(_: slice, common: Any) -> None:
        np.bincount(common.data.astype(np.intp))
        common.data *= common.data - 1
        common.sum(axis=1)

    return each_common(a, tally) + each_common(a.T.tocsr(), tally)


def fit_tail(degrees: Any) -> None:
    """Fit a power law from the best start, by the continuous approximation, and again on 64 resamples."""
    values, counts = np.unique(degrees, return_counts=True)
    starts = np.unique(np.searchsorted(values, np.geomspace(1, values[-1], 50) - 1e-9))
    for weights in RANDOM.poisson(counts, (65, len(counts))) + 1e-9:
        above, logs = np.cumsum([weights[::-1], (weights * np.log(values))[::-1]], axis=1)[:, ::-1]
        lows = values[starts, None] - 0.5
        slopes = above[starts, None] / (logs[starts, None] - above[starts, None] * np.log(lows))
        gaps = np.abs(above / above[starts, None] - np.maximum(1, (values - 0.5) / lows) ** -slopes)
        np.argmin((gaps * (values > lows)).max(axis=1))


def stats(a: Any) -> float:
    csgraph.connected_components(sparse.block_array([[None, a], [sparse.csr_array(a.shape[::-1]), None]]), False)
    fit_tail(np.diff(a.indptr))
    fit_tail(np.bincount(a.indices))
    return measure(binary(a))


def geometry(a: Any) -> float:
    """Measure one of the twenty networks, randomized by shuffling the ends of the edges."""
    start, edges = time.perf_counter(), a.tocoo()
    skipped = measure(binary(sparse.csr_array((edges.data, (edges.row, RANDOM.permutation(edges.col))), a.shape)))
    return 20 * skipped + 19 * (time.perf_counter() - start)


def smaller(a: Any) -> Any:
    return binary(a if a.shape[0] <= a.shape[1] else a.T.tocsr())


def project(a: Any) -> float:
    return each_common(smaller(a), lambda _, common: (common >= 2).multiply(common))


def backbone(a: Any) -> float:
    a = smaller(a)
    degrees = np.diff(a.indptr)

    def test(rows: slice, common: Any) -> None:
        """Take the p-value of each distinct count and pair of degrees."""
        pairs = common.tocoo()
        keys = pd.DataFrame({"m": pairs.data, "k": degrees[rows][pairs.row], "l": degrees[pairs.col]})
        cases = keys.value_counts(sort=False).reset_index()
        np.argsort(scipy.stats.hypergeom.sf(cases["m"] - 1, a.shape[1], cases["k"], cases["l"]))

    return each_common(a, test)


def vectors(a: Any, dim: int, solver: str = "sklearn") -> tuple[Any, Any]:
    tops, bottoms = (np.maximum(a.sum(axis=axis), 1) for axis in (1, 0))
    rows, columns = (tops + tops.mean()) ** -0.5, (bottoms + bottoms.mean()) ** -0.5
    if is_dense(a):
        scaled = a.toarray() * rows[:, None] * columns
    else:
        scaled = sparse.csr_array((a.data * rows.repeat(np.diff(a.indptr)) * columns[a.indices], a.indices, a.indptr))
    if solver == "propack":
        left, values, right = svds(scaled, dim, solver="propack", tol=1e-3, maxiter=1000 + 10 * dim, random_state=0)
    else:
        left, values, right = randomized_svd(scaled, dim, random_state=0)
    return left * values, right.T


def lists(tops: Any, bottoms: Any, seen: Any, length: int = 10) -> Any:
    """List the best unseen bottom nodes for each of the first top nodes."""
    found, together, count = [], 100, min(LISTS, len(tops))
    for first in range(0, count, together):
        rows = slice(first, min(first + together, count))
        costs = -tops[rows] @ bottoms.T
        costs[seen[rows].nonzero()] = np.inf
        best = np.argpartition(costs, min(length, len(bottoms) - 1))[:, :length]
        found.append(np.take_along_axis(best, np.argsort(np.take_along_axis(costs, best, 1)), 1))
    return np.concatenate(found)


def recommend(a: Any, dim: int) -> float:
    """Make the lists of a truncated SVD of the same rank, with no tuning."""
    tops, bottoms = vectors(a, dim)
    lists(tops, bottoms, a, 10)
    return 0


def evaluate(a: Any) -> float:
    """Score each top node's twenty most popular unseen bottom nodes by recall and NDCG."""
    edges, out = binary(a).tocoo(), RANDOM.random(a.nnz) < 0.4
    train, test = (sparse.csr_array((edges.data[i], (edges.row[i], edges.col[i])), a.shape) for i in (~out, out))
    popular = np.argsort(-train.sum(axis=0), kind="stable")[: 20 + np.diff(train.indptr).max()]
    start, discounts = time.perf_counter(), 1 / np.log2(np.arange(2, 22))
    together = 1 + 2**22 // len(popular)
    for first in range(0, a.shape[0], together):
        rows = slice(first, first + together)
        unseen = np.argsort(train[rows][:, popular].toarray() > 0, kind="stable")[:, :20]
        hits = np.take_along_axis(test[rows][:, popular].toarray(), unseen, 1)
        held = np.maximum(np.diff(test[rows].indptr), 1)
        np.sum([hits.sum(axis=1) / held, hits @ discounts[: hits.shape[1]] / discounts.cumsum()[held.clip(max=20) - 1]])
        if (spent := time.perf_counter() - start) > SAMPLING:
            return spent * max(0, a.shape[0] / rows.stop - 1)
    return 0


def load(path: str) -> dict[str, Any]:
    with np.load(path) as model:
        return dict(model)


def nearest(common: Any) -> None:
    """Find the ten highest of each sparse row."""
    for lo, hi in pairwise(common.indptr):
        if hi - lo > 10:
            np.argpartition(common.data[lo:hi], -10)


def top_k(a: Any) -> float:
    return each_common(smaller(a), lambda _, common: nearest(common))


def similar(a: Any) -> float:
    """List by cosine with shrinkage, which has no second step."""
    a = smaller(a)
    norms = np.sqrt(np.diff(a.indptr))

    def cosines(rows: slice, common: Any) -> None:
        common.data /= norms[rows].repeat(np.diff(common.indptr)) * norms[common.indices] + 100
        nearest(common)

    return each_common(a, cosines)


def nodf(a: Any) -> float:
    def overlaps(side: Any) -> float:
        degrees = np.diff(side.indptr)

        def add(rows: slice, common: Any) -> None:
            others = degrees[common.indices]
            np.sum(common.data / others, where=others < degrees[rows].repeat(np.diff(common.indptr)))

        return each_common(side, add)

    return overlaps(binary(a)) + overlaps(binary(a.T.tocsr()))


def pagerank(a: Any) -> float:
    """Solve by BiCGSTAB, as scikit-network's fastest solver that converges does."""
    both = sparse.block_array([[None, a], [a.T, None]], format="csr", dtype=float)
    shares = 0.85 / both.sum(axis=1)
    system = LinearOperator(both.shape, lambda x: x - both @ (shares * x), dtype=float)
    bicgstab(system, np.ones(len(shares)), rtol=1e-10)
    return 0


def spectral(a: Any) -> float:
    SpectralCoclustering(8, random_state=0).fit(a)
    return 0


def one_mode(a: Any) -> Any:
    """Make NetworKit's graph, which is not timed."""
    edges = a.tocoo()
    graph = nk.Graph(sum(a.shape), weighted=bool(a.data.max() > 1))
    ends = (edges.row.astype(np.uint64), edges.col.astype(np.uint64) + a.shape[0])
    graph.addEdges((edges.data.astype(float), ends))
    return graph


def rank(model: dict[str, Any], a: Any, tops: Any, bottoms: Any) -> None:
    np.flatnonzero(tops.isin(tops[:LISTS]))
    bottoms[lists(model["top"], model["bottom"], a).ravel()].tolist()


def write(path: Path, a: Any, tops: Any, bottoms: Any) -> None:
    edges = a.tocoo()
    ends = {"top": pd.Categorical.from_codes(edges.row, tops), "bottom": pd.Categorical.from_codes(edges.col, bottoms)}
    pd.DataFrame(ends | ({"weight": edges.data} if edges.data.max() > 1 else {})).to_parquet(path)


def whole(work: Callable[..., object], *args: Any, **options: Any) -> Job:
    def job() -> float:
        work(*args, **options)
        return 0

    return job


def prepare(name: str, given: dict[str, str], bmercator: str = "") -> Job:
    if name in ("read", "load"):
        return whole(read, given["Edges"]) if name == "read" else whole(load, given["Model"])
    a, tops, bottoms = read(given["Edges"])
    scratch = Path(given["Scratch"])
    if name == "write":
        return whole(write, scratch / "peer.parquet", a, tops, bottoms)
    if name == "modularity":
        return whole(lambda graph: nk.community.PLM(graph, refine=True).run(), one_mode(a))
    if name == "betweenness":
        return whole(lambda graph: nk.centrality.EstimateBetweenness(graph, 32, False, True).run(), one_mode(binary(a)))
    if name == "rank":
        return whole(rank, load(given["Model"]), a, tops, bottoms)
    if name == "map":
        (scratch / "peer.edge").write_text("".join(f"t{i} b{j}\n" for i, j in zip(*a.nonzero(), strict=True)))
        command = [bmercator, "-d", "1", "-x", "-s", "1", "-m", "peer.edge"]
        return whole(subprocess.run, command, cwd=scratch, check=True, capture_output=True, timeout=60)
    if name == "recommend":
        return partial(recommend, a, json.loads((scratch / "rank.json").read_text()))
    if name.startswith("embed-"):
        return whole(vectors, a, int(name.removeprefix("embed-")), given["Solver"])
    jobs = (stats, geometry, project, top_k, backbone, pagerank, nodf, spectral, similar, evaluate)
    return partial({job.__name__.replace("_", "-"): job for job in jobs}[name], a)


def main(name: str, given: str, *rest: str) -> None:
    job, runs = prepare(name, json.loads(given), *rest), list[tuple[float, bool]]()
    began = time.perf_counter()
    while not runs or time.perf_counter() - began < PATIENCE:
        start = time.perf_counter()
        skipped = job()
        runs.append((float(time.perf_counter() - start + skipped), bool(skipped)))
    print(json.dumps(dict(zip(("Seconds", "Scaled"), min(runs), strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])
