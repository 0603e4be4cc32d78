"""Run one peer of package community, and print its seconds and its label for each node as JSON.

Usage: peers.py PEER EDGES TOPS BOTTOMS THREADS SEED K
EDGES holds pairs of little-endian int32. Only the search is timed, not the making of the peer's graph.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from threadpoolctl import threadpool_limits


@dataclass
class Job:
    edges: Any  # rows of (top, bottom)
    tops: int
    bottoms: int
    threads: int
    seed: int
    k: int

    def one_mode(self) -> Any:
        return self.edges.astype(np.int64) + np.array([0, self.tops])

    def matrix(self) -> Any:
        return sp.csr_matrix((np.ones(len(self.edges)), self.edges.T), shape=(self.tops, self.bottoms))


Search = Callable[[], Any]


def networkit(job: Job) -> Search:
    import networkit as nk

    nk.setNumberOfThreads(job.threads)
    nk.setSeed(job.seed, False)
    graph = nk.Graph(job.tops + job.bottoms)
    graph.addEdges(tuple(np.ascontiguousarray(ends, dtype=np.uint64) for ends in job.one_mode().T))
    return lambda: nk.community.PLM(graph, refine=True).run().getPartition().getVector()


def igraph(job: Job) -> Search:
    import random

    import igraph as ig

    random.seed(job.seed)
    graph = ig.Graph(n=job.tops + job.bottoms, edges=job.one_mode())
    return lambda: graph.community_leiden(objective_function="modularity").membership


def sknetwork(job: Job) -> Search:
    from sknetwork.clustering import Louvain

    matrix = job.matrix()

    def search() -> Any:
        louvain = Louvain(modularity="dugue", return_probs=False, return_aggregate=False)
        louvain.fit(matrix, force_bipartite=True)
        return np.concatenate([louvain.labels_row_, louvain.labels_col_])

    return search


def graph_tool(job: Job) -> Search:
    import graph_tool as gt
    import graph_tool.draw  # graph_tool.inference fails to load before it
    from graph_tool.inference import minimize_blockmodel_dl

    gt.openmp_set_num_threads(job.threads)
    gt.seed_rng(job.seed + 1)
    graph = gt.Graph(job.tops + job.bottoms, directed=False)
    graph.add_edge_list(job.one_mode())
    side = graph.new_vp("int", vals=np.arange(job.tops + job.bottoms) >= job.tops)
    return lambda: minimize_blockmodel_dl(graph, state_args={"clabel": side, "pclabel": side}).get_blocks().a.copy()


def hope(job: Job) -> Search:
    """HOPE as Yang and Shi describe it, with their settings. It labels the top nodes only."""
    from scipy.sparse.linalg import svds
    from sklearn.cluster import KMeans
    from sklearn.preprocessing import normalize

    alpha, matrix = 0.3, job.matrix()

    def search() -> Any:
        top, bottom = (sp.diags(np.maximum(matrix.sum(axis).A1, 1) ** -0.5) for axis in (1, 0))
        _, values, right = svds(top @ matrix @ bottom, k=5 * job.k, rng=job.seed)
        points = normalize(matrix @ (right.T * (1 - alpha) / (1 - alpha * values**2)))
        return KMeans(job.k, n_init=10, random_state=job.seed).fit_predict(points)

    return search


def main() -> None:
    peers = {
        "NetworKit": networkit,
        "igraph": igraph,
        "scikit-network": sknetwork,
        "graph-tool": graph_tool,
        "HOPE": hope,
    }
    name, path, *numbers = sys.argv[1:]
    job = Job(np.fromfile(path, dtype="<i4").reshape(-1, 2), *map(int, numbers))
    search = peers[name](job)
    with threadpool_limits(job.threads):
        start = time.perf_counter()
        labels = search()
        seconds = time.perf_counter() - start
    print(json.dumps({"Seconds": seconds, "Labels": np.asarray(labels).tolist()}))


if __name__ == "__main__":
    main()
