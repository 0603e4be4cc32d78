"""Read an edge file into a SciPy matrix with pandas: peer.py FILE ENGINE."""

import json
import sys
import time

import numpy as np
import pandas as pd
import scipy.sparse


def main(path: str, engine: str) -> None:
    start = time.perf_counter()
    table = pd.read_csv(path, sep="\t", engine=engine, dtype={"rating": np.float32})
    rows, users = pd.factorize(table["user"])
    columns, items = pd.factorize(table["item"])
    matrix = scipy.sparse.csr_array((table["rating"].to_numpy(), (rows, columns)))
    seconds = time.perf_counter() - start
    weight = float(matrix.data.sum(dtype=np.float64))
    result = {"Top": len(users), "Bottom": len(items), "Edges": matrix.nnz}
    print(json.dumps({"Seconds": seconds, "Weight": weight, **result}))


if __name__ == "__main__":
    main(*sys.argv[1:])
