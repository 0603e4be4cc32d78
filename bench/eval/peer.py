"""Do one job with NumPy and scikit-learn, and print its seconds and quality as JSON."""

import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.manifold import TSNE
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler, normalize


def pairs(path: Path) -> Any:
    return np.fromfile(path, dtype=np.int32).reshape(-1, 3)


def draw(folder: Path, tops: int, bottoms: int) -> dict[str, float]:
    """Draw as many distinct non-edges as there are edges, or else all of them."""
    edges = pairs(folder / "edges")
    start = time.perf_counter()
    rng = np.random.default_rng(0)
    taken = edges[:, 0].astype(np.int64) * bottoms + edges[:, 1]
    free = tops * bottoms - len(taken)
    ranks = np.sort(rng.choice(free, min(free, len(taken)), replace=False))
    drawn = ranks + np.searchsorted(taken - np.arange(len(taken)), ranks, side="right")
    np.divmod(rng.permutation(drawn), bottoms)
    return {"seconds": time.perf_counter() - start}


def classify(folder: Path, top: Any, bottom: Any, multiplied: bool) -> dict[str, float]:
    train, test = pairs(folder / "train"), pairs(folder / "test")
    start = time.perf_counter()
    scaler = StandardScaler(copy=False)

    def features(rows: Any) -> Any:
        u, v = top[rows[:, 0]], bottom[rows[:, 1]]
        return u * v if multiplied else np.hstack([u, v])

    x, unseen = features(train), features(test)
    if multiplied:
        x, unseen = scaler.fit_transform(x), scaler.transform(unseen)
    scores = LogisticRegression().fit(x, train[:, 2]).decision_function(unseen)
    average_precision_score(test[:, 2], scores)
    quality = roc_auc_score(test[:, 2], scores)
    return {"seconds": time.perf_counter() - start, "quality": quality}


def picture(folder: Path, top: Any) -> dict[str, float]:
    """Quality is the share of each node's 10 nearest that are so in the picture too."""
    vectors = normalize(top[np.fromfile(folder / "nodes", dtype=np.int32)])
    start = time.perf_counter()
    theirs = TSNE(n_jobs=-1, random_state=0).fit_transform(vectors)
    seconds = time.perf_counter() - start

    def nearest(points: Any) -> Any:
        return NearestNeighbors(n_neighbors=10).fit(points).kneighbors_graph()

    def kept(points: Any) -> float:
        return float(nearest(points).multiply(nearest(vectors)).sum()) / (10 * len(points))

    ours = np.fromfile(folder / "picture").reshape(2, -1).T
    return {"seconds": seconds, "quality": kept(theirs), "ours": kept(ours)}


def main(job: str, folder: Path) -> dict[str, float]:
    model = np.load(folder / "model.npz")
    top, bottom = model["top"], model["bottom"]
    if job == "draw":
        return draw(folder, len(top), len(bottom))
    if job == "picture":
        return picture(folder, top)
    return classify(folder, top, bottom, job == "multiplied")


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], Path(sys.argv[2]))))
