"""Read twomode's files with the usual Python tools, and write theirs: peers.py FOLDER.

FOLDER/expected.txt holds the edges, pairs and vectors that the files must give.
"""

import csv
import decimal
import json
import os
import sys
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse


def table(path: str, text_columns: list[str]) -> pd.DataFrame:
    if path.endswith(".parquet"):
        return pd.read_parquet(path)
    options: dict[str, Any] = {
        "dtype": dict.fromkeys(text_columns, str),
        "keep_default_na": False,
    }
    if path.endswith(".xlsx"):
        return pd.read_excel(path, **options)
    frame = pd.read_csv(path, sep="," if ".csv" in path else "\t", **options)
    if ".csv" in path:  # formulas are disarmed
        for column in text_columns:
            assert not frame[column].str.startswith("=").any()
            frame[column] = frame[column].str.replace(r"^'(?==)", "", regex=True)
    return frame


def same(got: Any, want: Any, what: str) -> None:
    def rounded(rows: Any) -> list[list[Any]]:
        return sorted([cell if isinstance(cell, str) else np.float32(cell) for cell in row] for row in rows)

    assert rounded(got) == rounded(want), f"{what}: {rounded(got)} != {rounded(want)}"


def read_ours(expected: dict[str, Any]) -> None:
    edges, pairs, vectors = expected["edges"], expected["pairs"], expected["vectors"]
    tops, bottoms = expected["tops"], expected["bottoms"]
    for kind in ["tsv", "csv", "tsv.gz", "parquet", "xlsx"]:
        same(table(f"graph.{kind}", ["top", "bottom"]).values, edges, kind)
        same(table(f"pairs.{kind}", ["source", "target"]).values, pairs, kind)
        same(table(f"vectors.{kind}", ["name"]).values, vectors, kind)

    matrix = scipy.io.mmread("graph.mtx")
    assert matrix.shape == (len(tops), len(bottoms))
    entries = zip(matrix.row, matrix.col, matrix.data, strict=True)
    same([[tops[i], bottoms[j], w] for i, j, w in entries], edges, "mtx")
    matrix = scipy.sparse.triu(scipy.io.mmread("pairs.mtx"))
    entries = zip(matrix.row, matrix.col, matrix.data, strict=True)
    same([[tops[i], tops[j], w] for i, j, w in entries], pairs, "mtx pairs")

    graph = nx.read_graphml("graph.graphml")
    names = nx.get_node_attributes(graph, "name")
    sides = nx.get_node_attributes(graph, "bipartite")
    assert [names[n] for n in graph if sides[n] == 0] == tops
    assert [names[n] for n in graph if sides[n] == 1] == bottoms
    weighted = graph.edges(data="weight")
    same([[names[u], names[v], w] for u, v, w in weighted], edges, "graphml")
    same(nx.read_graphml("pairs.graphml").edges(data="weight"), pairs, "graphml pairs")

    numbers = np.loadtxt("plain.vec", np.float32, skiprows=1, usecols=(1, 2))
    same(numbers, [row[1:] for row in vectors], "word2vec")


def write_theirs() -> None:
    """Write the edges 0-1 (weight 2.5) and 1-0 in many ways."""
    os.mkdir("theirs")
    os.chdir("theirs")
    matrix = scipy.sparse.coo_array([[0, 2.5], [1, 0]])
    for layout in ["csr", "csc", "coo"]:
        scipy.sparse.save_npz(f"{layout}.npz", matrix.asformat(layout))
    frame = pd.DataFrame({"rating": [2.5, 1], "item": [1, 0], "user": ["0", "1"]})
    frame["date"] = pd.to_datetime(["2001-01-01", "2001-01-02"])
    frame.to_csv("index.csv.bz2")
    frame.to_csv("index.csv.zip", sep=";", decimal=",", quoting=csv.QUOTE_ALL)
    frame.to_csv("utf16.txt", sep="\t", encoding="utf-16", index=False)
    frame.to_excel("index.xlsx")
    frame.set_index("user").to_parquet("index.parquet", compression="zstd")
    frame.astype({"user": "category", "item": "uint8"}).assign(
        rating=[decimal.Decimal("2.50"), decimal.Decimal(1)], tags=[["a", "b"], []]
    ).to_parquet("types.parquet", use_deprecated_int96_timestamps=True)


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    with open("expected.txt", encoding="utf-8") as file:
        read_ours(json.load(file))
    write_theirs()
