"""node2vec (Grover and Leskovec 2016) on a weighted bipartite graph."""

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
        edge = np.where(returns, back, np.clip(np.searchsorted(before, point, "right") - 1, first, end - 1))
        node, back, back_weight = graph.indices[edge], reverse[edge], graph.data[edge].astype(np.float64)
        path.append(node)
    return np.stack(path, axis=1)


def skip_gram(walks: np.ndarray, n_nodes: int, size: int, window: int, epochs: int, seed: int) -> np.ndarray:
    """gensim's embedding of every node, (nodes, size); zero for one that no walk visits."""
    from gensim.models.word2vec import Word2Vec  # Slow to import.

    vectors = np.zeros((n_nodes, size), np.float32)
    if len(walks):
        # Lists of strings, as gensim takes integers for positions; one worker, to be repeatable.
        sentences = np.array([str(node) for node in range(n_nodes)], object)[walks].tolist()
        model = Word2Vec(
            sentences,
            vector_size=size,
            window=window,
            min_count=1,
            sg=1,
            workers=1,
            epochs=epochs,
            seed=seed,
            sample=0,
        )
        vectors[list(map(int, model.wv.index_to_key))] = model.wv.vectors
    return vectors
