"""Train gensim's skip-gram on a file of walks, save the vectors, and print the seconds."""

import sys
import time

import numpy as np
from gensim.models import Word2Vec


def main(walks: str, output: str, nodes: int, dim: int, threads: int) -> None:
    model = Word2Vec(
        vector_size=dim,
        sg=1,
        window=5,
        negative=5,
        sample=0,
        min_count=0,
        workers=threads,
    )
    model.build_vocab(corpus_file=walks)
    start = time.perf_counter()
    # A corpus file is gensim's fastest input: its workers read it without the GIL.
    model.train(corpus_file=walks, total_words=model.corpus_total_words, epochs=1)
    print(time.perf_counter() - start)
    vectors = np.zeros((nodes, dim), dtype=np.float32)
    vectors[[int(node) for node in model.wv.index_to_key]] = model.wv.vectors
    vectors.tofile(output)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:6]))
