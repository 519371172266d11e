"""Tune a scikit-learn model, compare it with ours, and write a paper's table and figure into a new folder."""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.decomposition import TruncatedSVD

import mda_jax


def svd(train, rank=8):
    """From the training pairs to a score for every pair, miRNAs x diseases."""
    model = TruncatedSVD(rank, random_state=0)
    return model.inverse_transform(model.fit_transform(train.known.astype(np.float32)))


data = mda_jax.load_dataset("demo")  # Or "hmdd32", or the path of your file.
folder = Path(tempfile.mkdtemp(prefix="paper-"))

# Each fold chooses its settings on its own training pairs. Saved, the rivals need never be run again.
grid = {"knn.neighbours": [5, 20], "ease.ridge": [10, 100]}
mda_jax.cross_validate(data, ["knn", "ease"], grid=grid).save(folder / "rivals")
mine = mda_jax.cross_validate(data, svd, grid={"svd.rank": [2, 4, 8, 16]})

result = mda_jax.compare(mine, folder / "rivals")
result.write_table(folder / "table.tex", ["novel.map", "novel.hits20", "balanced.auroc"])
result.write_comparisons(folder / "tests.tex", "novel.map")
result.plot("pr", folder / "curves.pdf")
print(result, f"The tables and the figure are in {folder}", sep="\n")
