"""node2vec (Grover and Leskovec 2016) on a weighted bipartite graph."""

import tempfile

import numpy as np
from scipy import sparse


def bipartite_walks(
    rng: np.random.Generator, weights: np.ndarray, walks: int, length: int, p: float = 1.0, q: float = 1.0
) -> np.ndarray:
    """Second-order walks, (walks x connected nodes, length). Rows of `weights` are numbered first, then columns.

    A bipartite graph has no triangles, so a step either returns (weight / p) or moves away (weight / q).
    That is a choice between the way back and a first-order draw with the way back cut out of the range.
    """
    edges = sparse.csr_array(weights)
    graph = sparse.block_array([[None, edges], [edges.T, None]], format="csr")
    graph.sort_indices()
    before = np.concatenate([[0], np.cumsum(graph.data, dtype=np.float64)])
    numbered = sparse.csr_array((np.arange(graph.nnz), graph.indices, graph.indptr), graph.shape)
    reverse = numbered.T.tocsr().data  # The position of each edge's opposite.

    node = rng.permutation(np.tile(np.flatnonzero(np.diff(graph.indptr)), walks))
    path, back, back_weight = [node], graph.indptr[node], np.zeros(len(node))
    for _ in range(length - 1):
        first, end = graph.indptr[node], graph.indptr[node + 1]
        away_weight = np.maximum(before[end] - before[first] - back_weight, 0)
        returns = rng.random(len(node)) * (back_weight / p + away_weight / q) < back_weight / p
        point = before[first] + rng.random(len(node)) * away_weight
        point += np.where(point >= before[back], back_weight, 0)
        order, drawn = np.argsort(point), np.empty(len(point), int)  # In order, the search stays in the cache.
        drawn[order] = np.searchsorted(before, point[order], "right") - 1
        edge = np.where(returns, back, np.clip(drawn, first, end - 1))
        node, back, back_weight = graph.indices[edge], reverse[edge], graph.data[edge].astype(np.float64)
        path.append(node)
    return np.stack(path, axis=1)


def _as_text(walks: np.ndarray, n_nodes: int) -> np.ndarray:
    """(walks, characters): a line of numbers for each walk. With words of one width it needs no loop."""
    words = np.array([f"{node} ".rjust(len(str(n_nodes)) + 1) for node in range(n_nodes)], bytes)
    return np.hstack([words[walks].view("S1"), np.full((len(walks), 1), b"\n")])


def skip_gram(walks: np.ndarray, n_nodes: int, size: int, window: int, epochs: int, seed: int) -> np.ndarray:
    """gensim's embedding of every node, (nodes, size); zero for one that no walk visits."""
    from gensim.models.word2vec import Word2Vec  # Slow to import.

    vectors = np.zeros((n_nodes, size), np.float32)
    if len(walks):
        model = Word2Vec(vector_size=size, window=window, min_count=1, sg=1, sample=0, seed=seed, workers=1)
        model.build_vocab_from_freq({str(node): n for node, n in enumerate(np.bincount(walks.ravel()).tolist())})
        # From a file, since gensim holds the interpreter's lock while it reads lists. One worker is repeatable.
        with tempfile.TemporaryDirectory() as folder:
            _as_text(walks, n_nodes).tofile(f"{folder}/walks")
            model.train(corpus_file=f"{folder}/walks", total_examples=len(walks), total_words=walks.size, epochs=epochs)
        vectors[list(map(int, model.wv.index_to_key))] = model.wv.vectors
    return vectors
