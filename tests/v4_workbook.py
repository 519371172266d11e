"""An invented workbook with the layout, size and kinds of slip of HMDD v4.0.

`python tests/v4_workbook.py FOLDER` makes a data folder of MDA_JAX_DATA's files and this workbook.
"""

import os
import sys
from pathlib import Path

import numpy as np
import xlsxwriter

from mda_jax.readers.mesh import bundled_mesh
from mda_jax.readers.tables import read_table

ROWS, DISEASES = 53_530, 2360
CODES = ["tissue_expression_up", "tissue_expression-down", "genetics_knock down_promote", "exosome", "circRNA target"]
SLIPS = ["hsa-mir-1243p", "hsa-mir-134-2p", "hsa-mir-146", "ebv-mir-bart1", "kshv-mir-k12-11", " hsa-mir-21\xa0"]


def invent_rows(public):
    rng = np.random.default_rng(0)
    old = read_table(public / "hmdd32_full/causal_info.xlsx").rows[1:]
    loci = [row[1] for row in read_table(public / "mirbase/hairpins.tsv").rows[1:]]
    headings = rng.permutation([own.heading for own in bundled_mesh().descriptors.values()]).tolist()
    diseases = headings[: DISEASES - 300] + [f"refractory {name.lower()}" for name in headings[:150]]
    diseases += [f"Unlisted\xa0condition {at}; severe " for at in range(150)]
    rows = []
    for at in range(ROWS):
        mirna = SLIPS[at // 97 % len(SLIPS)] if at % 97 == 0 else loci[rng.integers(len(loci))]
        disease = diseases[at] if at < DISEASES else diseases[int(DISEASES * rng.random() ** 3)]
        mirna = old[rng.integers(len(old))][1] if at % 5 and at % 97 else mirna
        disease = old[rng.integers(len(old))][2] if at >= DISEASES and at % 2 else disease
        sentence = f'In study {at // 2}, "{mirna}" was changed in {disease}, as measured in the tissue of patients.'
        rows.append([CODES[at % len(CODES)], int(rng.integers(30_400_000, 37_400_000)), mirna, disease, sentence])
    return rows


def make_folder(public, folder):
    """Returns the workbook's rows."""
    (folder / "hmdd40").mkdir(parents=True)
    for entry in public.iterdir():
        if entry.name != "hmdd40":
            (folder / entry.name).symlink_to(entry.resolve())
    rows = invent_rows(public)
    with xlsxwriter.Workbook(folder / "hmdd40/alldata_v4.xlsx") as book:
        sheet = book.add_worksheet()
        for at, row in enumerate([["code", "PMID", "miRNA", "disease", "description"], *rows]):
            sheet.write_row(at, 0, row)
    return rows


if __name__ == "__main__":
    make_folder(Path(os.environ["MDA_JAX_DATA"]), Path(sys.argv[1]))
