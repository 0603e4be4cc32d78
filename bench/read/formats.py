"""Write one network in many formats, or time the peers on one: formats.py write FOLDER EDGES | read PATH.

A peer's time is the lesser of its wall and CPU seconds, so other work on the machine cannot count against it.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable
from typing import Any

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp


def draw(edges: int) -> pd.DataFrame:
    """Return distinct pairs in random order, with a user for every 50 and an item for every 500."""
    rng = np.random.default_rng(1)
    users, items = edges // 50, edges // 500
    user, item = np.divmod(rng.choice(users * items, edges, replace=False), items)
    return pd.DataFrame({"row": user, "column": item, "rating": rng.integers(1, 6, edges)}).assign(
        user=lambda f: "user_" + f["row"].astype(str), item=lambda f: "item_" + f["column"].astype(str)
    )


def save(name: str, *parts: Iterable[str]) -> None:
    with open(name, "w") as file:
        for part in parts:
            file.writelines(line + "\n" for line in part)


def write_networks(frame: pd.DataFrame) -> None:
    """Write the formats of one set of nodes, laid out as networkx does, which would take minutes."""
    nodes = [(name, side) for side, column in enumerate(("user", "item")) for name in frame[column].unique()]
    edges = list(zip(frame["user"], frame["item"], frame["rating"].tolist(), strict=True))
    number = {name: i for i, (name, _) in enumerate(nodes)}
    save(
        "g.graphml",
        ['<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'],
        ['<key id="d0" for="node" attr.name="bipartite" attr.type="long" />'],
        ['<key id="d1" for="edge" attr.name="weight" attr.type="long" />', '<graph edgedefault="undirected">'],
        (f'<node id="{n}">\n  <data key="d0">{side}</data>\n</node>' for n, side in nodes),
        (f'<edge source="{u}" target="{i}">\n  <data key="d1">{w}</data>\n</edge>' for u, i, w in edges),
        ["</graph></graphml>"],
    )
    save(
        "g.gexf",
        ['<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2"><graph defaultedgetype="undirected">'],
        ['<attributes class="node"><attribute id="0" title="bipartite" type="long" /></attributes><nodes>'],
        (f'<node id="{n}"><attvalues><attvalue for="0" value="{side}" /></attvalues></node>' for n, side in nodes),
        ["</nodes><edges>"],
        (f'<edge source="{u}" target="{i}" id="{k}" weight="{w}" />' for k, (u, i, w) in enumerate(edges)),
        ["</edges></graph></gexf>"],
    )
    save(
        "g.gml",
        ["graph ["],
        (f'  node [\n    id {number[n]}\n    label "{n}"\n    bipartite {side}\n  ]' for n, side in nodes),
        (f"  edge [\n    source {number[u]}\n    target {number[i]}\n    weight {w}\n  ]" for u, i, w in edges),
        ["]"],
    )
    links = [{"weight": w, "source": u, "target": i} for u, i, w in edges]
    described = [{"bipartite": side, "id": n} for n, side in nodes]
    save("links.json", [json.dumps({"multigraph": False, "nodes": described, "edges": links})])


def write(folder: str, edges: int) -> None:
    os.makedirs(folder)
    os.chdir(folder)
    frame = draw(edges)
    write_networks(frame)
    table = frame[["user", "item", "rating"]]
    table.to_json("g.jsonl", orient="records", lines=True)
    table.to_json("records.json", orient="records")
    table.assign(part=np.arange(edges) % 8).to_parquet("parts", partition_cols=["part"], index=False)

    matrix = sp.coo_array((frame["rating"], (frame["row"], frame["column"])))
    rows, columns = ([f"{kind}{i}" for i in range(n)] for kind, n in zip("OS", matrix.shape, strict=True))
    biom = {
        "matrix_type": "sparse",
        "shape": matrix.shape,
        "rows": [{"id": name, "metadata": None} for name in rows],
        "columns": [{"id": name, "metadata": None} for name in columns],
        "data": frame[["row", "column", "rating"]].to_numpy().tolist(),
    }
    save("g.biom", [json.dumps(biom)])
    pd.DataFrame(matrix.toarray(), rows, columns).assign(taxonomy="k__A;p__B").to_csv(
        "otu.tsv", sep="\t", index_label="#OTU ID"
    )

    lists = frame.groupby("user")["item"].agg(list)
    save("g.gmt", ("\t".join([user, "na", *items]) for user, items in lists.items()))
    save("baskets.csv", (",".join(items) for items in lists))
    save("authors.csv", ["Authors,DOI"], (f"{'; '.join(items)},{user}" for user, items in lists.items()))
    table[["user", "item"]].assign(
        event=np.where(frame["rating"] == 5, "buy", "view"),
        shop=np.where(frame["row"] % 10 == 0, "test", "web"),
        time=pd.Timestamp("2026-01-01", tz="UTC") + pd.to_timedelta(np.arange(edges), unit="s"),
    ).to_csv("events.csv", index=False)
    print("null")


def count(tops: Any, bottoms: Any, weights: Any = None) -> int:
    """Build the sparse matrix of two columns of names, and count its entries."""
    places = (pd.factorize(tops)[0], pd.factorize(bottoms)[0])
    return int(sp.csr_array((np.ones(len(tops)) if weights is None else weights, places)).nnz)


def ratings(frame: pd.DataFrame) -> int:
    return count(frame["user"], frame["item"], frame["rating"])


def ragged(path: str, delimiter: str, first: int) -> int:
    with open(path) as file:
        items = pd.Series(file.read().splitlines()).str.split(delimiter).str[first:].explode()
    return count(items.index, items)


def authors(path: str) -> int:
    frame = pd.read_csv(path)
    frame = frame.assign(Authors=frame["Authors"].str.split("; ")).explode("Authors")
    return count(frame["Authors"], frame["DOI"])


def events(path: str, engine: Any) -> int:
    frame = pd.read_csv(path, engine=engine, parse_dates=["time"])
    frame = frame[frame["shop"] != "test"]
    return count(frame["user"], frame["item"], frame["event"].map({"view": 1, "buy": 5}))


def load(path: str) -> Any:
    with open(path) as file:
        return json.load(file)


def biom(path: str) -> int:
    rows, columns, values = np.array(load(path)["data"]).T
    return int(sp.csr_array((values, (rows, columns))).nnz)


def otu(path: str) -> int:
    return int(sp.csr_array(pd.read_csv(path, sep="\t", index_col=0).drop(columns="taxonomy").to_numpy()).nnz)


PEERS: dict[str, dict[str, Callable[[str], int]]] = {
    "g.graphml": {
        "networkx": lambda path: nx.read_graphml(path).number_of_edges(),
        "igraph": lambda path: igraph.Graph.Read_GraphML(path).ecount(),
    },
    "g.gexf": {"networkx": lambda path: nx.read_gexf(path).number_of_edges()},
    "g.gml": {
        "networkx": lambda path: nx.read_gml(path).number_of_edges(),
        "igraph": lambda path: igraph.Graph.Read_GML(path).ecount(),
    },
    "links.json": {"networkx": lambda path: nx.node_link_graph(load(path)).number_of_edges()},
    "g.jsonl": {
        "pandas": lambda path: ratings(pd.read_json(path, lines=True)),
        "pandas, pyarrow engine": lambda path: ratings(pd.read_json(path, lines=True, engine="pyarrow")),
    },
    "records.json": {"pandas": lambda path: ratings(pd.read_json(path))},
    "g.biom": {"json and SciPy": biom},
    "otu.tsv": {"pandas": otu},
    "g.gmt": {"pandas": lambda path: ragged(path, "\t", 2)},
    "baskets.csv": {"pandas": lambda path: ragged(path, ",", 0)},
    "authors.csv": {"pandas": authors},
    "parts": {"pandas": lambda path: ratings(pd.read_parquet(path))},
    "events.csv": {
        "pandas": lambda path: events(path, "c"),
        "pandas, pyarrow engine": lambda path: events(path, "pyarrow"),
    },
}

# A peer that takes less than this is timed again, now that its modules and the file are in memory.
SHORT_SECONDS = 2


def timed(reader: Callable[[str], int], path: str) -> tuple[float, int]:
    wall, cpu = time.perf_counter(), time.process_time()
    edges = reader(path)
    return min(time.perf_counter() - wall, time.process_time() - cpu), edges


def read(path: str) -> None:
    results = []
    for peer, reader in PEERS[os.path.basename(path)].items():
        seconds, edges = timed(reader, path)
        if seconds < SHORT_SECONDS:
            seconds = min(seconds, timed(reader, path)[0])
        results.append({"Peer": peer, "Seconds": seconds, "Edges": edges})
    print(json.dumps(results))


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(sys.argv[2], int(sys.argv[3]))
    else:
        read(sys.argv[2])
