"""Run one job with one peer on a saved graph: peer.py FILE JOB PEER THREADS."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

Job = Callable[[], list[float]]


def matrix_jobs(a: Any, gram: Callable[[], Any], upper: bool) -> dict[str, Job]:
    """Jobs on the product of a with its transpose, or on its upper triangle."""

    def common() -> list[float]:
        counts = np.bincount(gram().data.astype(np.intp, copy=False))
        counts -= np.bincount(np.diff(a.indptr), minlength=len(counts))  # the diagonal
        counts[0] = 0
        pairs = counts.sum()
        return [pairs / (1 if upper else 2), float(counts @ np.arange(len(counts)) ** 2 / pairs)]

    def clustering() -> list[float]:
        product, ones = gram(), np.ones(a.shape[0])
        product.data = product.data * (product.data - 1.0)
        twice = product @ ones + ones @ product if upper else product @ ones
        k = np.diff(a.indptr).astype(float)
        cycles = (twice - k * (k - 1) * (2 if upper else 1)) / 2
        possible = (k - 1) * (a @ (np.bincount(a.indices, minlength=a.shape[1]) - 1.0)) - cycles
        return [(cycles / np.maximum(possible, 1)).mean()]

    def project() -> list[float]:
        return [(gram().nnz - np.count_nonzero(np.diff(a.indptr))) / (1 if upper else 2)]

    return {"common": common, "clustering": clustering, "project": project}


def scipy_jobs(a: Any, _threads: int) -> dict[str, Job]:
    return matrix_jobs(a, lambda: a @ a.T, upper=False)


def mkl_jobs(a: Any, threads: int) -> dict[str, Job]:
    import sparse_dot_mkl

    sparse_dot_mkl.mkl_set_num_threads(threads)
    a = a.astype(np.float64)
    sparse_dot_mkl.gram_matrix_mkl(a[:2], transpose=True)  # loads the library
    return matrix_jobs(a, lambda: sparse_dot_mkl.gram_matrix_mkl(a, transpose=True), upper=True)


def igraph_jobs(a: Any, _threads: int) -> dict[str, Job]:
    import igraph

    (tops, bottoms), edges = a.shape, a.tocoo()
    ends = np.column_stack([edges.row, edges.col + tops]).tolist()
    g = igraph.Graph.Bipartite([False] * tops + [True] * bottoms, ends)
    return {"project": lambda: [g.bipartite_projection(which=0).ecount()]}


def networkx_jobs(a: Any, _threads: int) -> dict[str, Job]:
    import networkx as nx

    g, tops = nx.bipartite.from_biadjacency_matrix(a), range(a.shape[0])
    return {
        "clustering": lambda: [sum(nx.square_clustering(g, tops).values()) / len(tops)],
        "project": lambda: [nx.bipartite.weighted_projected_graph(g, tops).number_of_edges()],
    }


def main() -> None:
    path, job, peer, threads = sys.argv[1:]
    with open(path, "rb") as file:
        tops, bottoms, edges = np.fromfile(file, np.int64, 3).tolist()
        indptr = np.fromfile(file, np.int64, tops + 1).astype(np.int32)
        indices = np.fromfile(file, np.int32, edges)
    a = sparse.csr_array((np.ones(edges, np.int32), indices, indptr), (tops, bottoms))
    peers = {"scipy": scipy_jobs, "mkl": mkl_jobs, "igraph": igraph_jobs, "networkx": networkx_jobs}
    run = peers[peer](a, int(threads))[job]
    start = time.perf_counter()
    answer = run()
    seconds = time.perf_counter() - start
    print(json.dumps({"Seconds": seconds, "Answer": [float(x) for x in answer]}))


if __name__ == "__main__":
    main()
