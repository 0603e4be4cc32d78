"""Run one centrality with one peer on a saved graph: peer.py FILE PEER MEASURE RUNS.

Each job returns a score for every top node and then for every bottom node.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

Job = Callable[[], Any]
TOLERANCE = 1e-10


def igraph_jobs(a: Any) -> dict[str, Job]:
    import igraph

    (tops, bottoms), edges = a.shape, a.tocoo()
    ends = np.column_stack([edges.row, edges.col + tops]).tolist()
    g = igraph.Graph(tops + bottoms, ends)
    return {
        "pagerank": g.pagerank,
        "hits": g.eigenvector_centrality,  # the same vectors, in an undirected graph
        "closeness": g.closeness,
        "betweenness": g.betweenness,
    }


def sknetwork_jobs(a: Any) -> dict[str, Job]:
    from sknetwork import ranking

    both = sparse.bmat([[None, a], [a.T, None]], format="csr")

    def hits() -> Any:
        fitted = ranking.HITS().fit(a)
        return np.concatenate([fitted.scores_row_, fitted.scores_col_])

    # Its default of ten rounds leaves two digits. This is its fastest solver that converges.
    pagerank = ranking.PageRank(solver="bicgstab", tol=TOLERANCE)
    return {
        "pagerank": lambda: pagerank.fit_predict(both),
        "hits": hits,
        "closeness": lambda: ranking.Closeness().fit_predict(both),
        "betweenness": lambda: ranking.Betweenness().fit_predict(both),
    }


def networkx_jobs(a: Any) -> dict[str, Job]:
    import networkx as nx

    g, tops = nx.bipartite.from_biadjacency_matrix(a), range(a.shape[0])
    uniform = {node: 1 / a.shape[node not in tops] for node in g}

    def listed(scores: dict[int, float]) -> list[float]:
        return [scores[node] for node in range(len(g))]

    def birank() -> list[float]:
        priors = {"top_personalization": uniform, "bottom_personalization": uniform}
        return listed(nx.bipartite.birank(g, tops, alpha=0.85, beta=0.85, tol=1e-14, max_iter=999, **priors))

    return {
        "birank": birank,
        "pagerank": lambda: listed(nx.pagerank(g, tol=TOLERANCE / len(g), max_iter=999)),
        "closeness": lambda: listed(nx.bipartite.closeness_centrality(g, tops)),
        "betweenness": lambda: listed(nx.bipartite.betweenness_centrality(g, tops)),
    }


def main() -> None:
    path, peer, measure, runs = sys.argv[1:]
    with open(path, "rb") as file:
        tops, bottoms, edges = np.fromfile(file, np.int64, 3).tolist()
        offsets = np.fromfile(file, np.int64, tops + 1).astype(np.int32)
        a = sparse.csr_matrix((np.ones(edges), np.fromfile(file, np.int32), offsets), (tops, bottoms))
    job = {"igraph": igraph_jobs, "sknetwork": sknetwork_jobs, "networkx": networkx_jobs}[peer](a).get(measure)
    result: dict[str, Any] = {"Seconds": float("inf")} if job else {}
    for _ in range(int(runs)):
        if job:
            start = time.process_time()
            scores = job()
            result["Seconds"] = min(result["Seconds"], time.process_time() - start)
            scores = np.asarray(scores, float).tolist()
            result |= {"Top": scores[:tops], "Bottom": scores[tops:]}
    print(json.dumps(result))


if __name__ == "__main__":
    main()
