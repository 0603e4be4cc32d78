"""Time reading, writing and graph steps: jobs.py FILE FOLDER RUNS JOB...

FILE is TSV with a header. The files that are written stay in FOLDER, for twomode to read too.
Each job reports its seconds and a count, of edges or components, that twomode must match.
"""

import json
import os
import sys
import time
from typing import Any

import igraph
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import scipy.io
import scipy.sparse as sp


def from_frame(frame: pd.DataFrame) -> tuple[Any, Any, Any]:
    rows, tops = pd.factorize(frame["top"])
    columns, bottoms = pd.factorize(frame["bottom"])
    weights = frame["weight"].to_numpy(np.float32) if "weight" in frame else np.ones(len(rows), np.float32)
    return sp.csr_array((weights, (rows.astype(np.int32), columns.astype(np.int32)))), tops, bottoms


def read_parquet(path: str) -> Any:
    table = pq.read_table(path, read_dictionary=["top", "bottom"]).unify_dictionaries()
    rows, columns = (np.concatenate([chunk.indices for chunk in table[side].chunks]) for side in ("top", "bottom"))
    weights = table["weight"].to_numpy() if "weight" in table.column_names else np.ones(len(rows), np.float32)
    return sp.csr_array((weights, (rows, columns)))


def subgraph(m: Any, names: Any, tops: Any, bottoms: Any) -> tuple[Any, Any, Any]:
    return m[tops][:, bottoms], names[0][tops], names[1][bottoms]


def threshold(m: Any, names: Any, least: int) -> Any:
    return subgraph(m, names, np.diff(m.indptr) >= least, np.bincount(m.indices, minlength=m.shape[1]) >= least)[0]


def heavy(m: Any, names: Any, least: float) -> Any:
    m = m.copy()
    m.data[m.data < least] = 0
    m.eliminate_zeros()
    return threshold(m, names, 1)


def permute(m: Any, tops: Any) -> tuple[Any, Any]:
    order = np.arange(m.shape[0])[::-1]
    return m[order], tops[order]


def split(m: Any, share: float) -> list[Any]:
    held = np.zeros(m.nnz, bool)
    held[np.random.default_rng(1).choice(m.nnz, round(share * m.nnz), replace=False, shuffle=False)] = True
    starts = np.concatenate([[0], np.cumsum(held)])[m.indptr]
    parts = [(~held, m.indptr - starts), (held, starts)]
    return [sp.csr_array((m.data[part], m.indices[part], indptr), m.shape) for part, indptr in parts]


def one_mode(m: Any) -> Any:
    """Return the edges from top to bottom, with the bottom nodes numbered on from the top ones."""
    indptr = np.pad(m.indptr, (0, m.shape[1]), "edge")
    return sp.csr_array((m.data, m.indices + m.shape[0], indptr), (sum(m.shape),) * 2)


def core(m: Any, names: Any, graph: igraph.Graph, k: int) -> Any:
    inside = np.array(graph.coreness()) >= k
    return subgraph(m, names, inside[: m.shape[0]], inside[m.shape[0] :])[0]


def main(path: str, folder: str, runs: str, *wanted: str) -> None:
    path = os.path.abspath(path)
    os.chdir(folder)
    m, tops, bottoms = from_frame(pd.read_csv(path, sep="\t", engine="pyarrow"))
    coo = m.tocoo()
    columns = {
        "top": pa.DictionaryArray.from_arrays(coo.row, pa.array(tops.to_numpy())),
        "bottom": pa.DictionaryArray.from_arrays(coo.col, pa.array(bottoms.to_numpy())),
    }
    table = pa.table(columns if (m.data == 1).all() else {**columns, "weight": m.data})
    plain = pa.schema([(f.name, pa.string() if f.name in columns else f.type) for f in table.schema])
    graph = igraph.Graph(sum(m.shape), np.column_stack([coo.row, coo.col + m.shape[0]])) if "3-core" in wanted else None
    tabs = pyarrow.csv.WriteOptions(delimiter="\t", quoting_style="none")

    # Where there are two ways to do a job, the faster counts. The last way's file is the one that is read.
    jobs: dict[str, Any] = {
        "write TSV": lambda: pyarrow.csv.write_csv(table, "peer.tsv", tabs),
        "write Parquet": [
            lambda: pq.write_table(table, "peer.parquet", store_schema=False),
            lambda: pq.write_table(table.cast(plain), "peer.parquet"),
        ],
        "write MatrixMarket": lambda: scipy.io.mmwrite("peer.mtx", m, symmetry="general"),
        "write XLSX": lambda: table.cast(plain).to_pandas().to_excel("peer.xlsx", index=False),
        "write npz": lambda: sp.save_npz("peer.npz", m),
        "write matrix": lambda: pd.DataFrame(m.astype(np.int32).toarray(), tops, bottoms).to_csv("peer.csv"),
        "read TSV": lambda: from_frame(pd.read_csv(path, sep="\t", engine="pyarrow"))[0].nnz,
        "read Parquet": [
            lambda: read_parquet("peer.parquet").nnz,
            lambda: from_frame(pd.read_parquet("peer.parquet"))[0].nnz,
        ],
        "read MatrixMarket": lambda: scipy.io.mmread("peer.mtx", spmatrix=False).tocsr().nnz,
        "read XLSX": lambda: from_frame(pd.read_excel("peer.xlsx"))[0].nnz,
        "read npz": lambda: sp.load_npz("peer.npz").nnz,
        "read matrix": lambda: sp.csr_array(pd.read_csv("peer.csv", index_col=0).to_numpy()).nnz,
        "transpose": lambda: m.T.tocsr().nnz,
        "components": lambda: sp.csgraph.connected_components(one_mode(m), directed=False)[0],
        "3-core": lambda: core(m, (tops, bottoms), graph, 3).nnz,
        "threshold": lambda: threshold(m, (tops, bottoms), 3).nnz,
        "least weight": lambda: heavy(m, (tops, bottoms), 3).nnz,
        "split": lambda: split(m, 0.2)[1].nnz,
        "permute": lambda: permute(m, tops)[0].nnz,
    }

    def ways(name: str) -> list[Any]:
        return jobs[name] if isinstance(jobs[name], list) else [jobs[name]]

    results = {}
    for name in wanted:
        if (writer := name.replace("read", "write")) not in wanted and name != "read TSV":
            ways(writer)[-1]()
        seconds = []
        for way in ways(name) * int(runs):
            start = time.perf_counter()
            count = way()
            seconds.append(time.perf_counter() - start)
        results[name] = {"Seconds": min(seconds), "Count": int(count or m.nnz)}
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
