"""Which pairs would be news. Shortlists and the `novel` view both ask here.

A miRNA and a disease are numbered by their groups in `identity.py`, so that each counts once.
"""

from enum import IntEnum
from functools import cached_property

import numpy as np

from mda_jax.data.identity import DiseaseIdentity, MirnaIdentity, best_of_groups
from mda_jax.data.records import Records


class Status(IntEnum):
    """Why a pair is not offered. Where several reasons hold, the highest is given."""

    NEW = 0
    UNORDERABLE = 1  # The name is generic, or is not in miRBase.
    LISTED = 2  # By an outside database of published findings; only shortlists know of those.
    VAGUE = 3  # Reported under a generic name, such as let-7.
    PARENT = 4
    NARROWER = 5
    KNOWN = 6


class Novelty:
    def __init__(self, records: Records, mirnas: MirnaIdentity, diseases: DiseaseIdentity) -> None:
        self._mirnas, self._diseases = mirnas, diseases
        # (miRNA groups, disease groups), a disease's column in one piece.
        self.known = np.zeros((len(mirnas.rows_of), len(diseases.columns_of)), bool, order="F")
        self.known[mirnas.groups[records.mirna], diseases.groups[records.disease]] = True
        links = [(generic, member) for generic, members in mirnas.members.items() for member in members]
        self._generic, self._member = np.array(links, int).reshape(-1, 2).T

    def pooled(self, values: np.ndarray) -> np.ndarray:
        """(miRNAs, diseases) -> (miRNA groups, disease groups): the largest value under any of a pair's names."""
        return best_of_groups(best_of_groups(values, self._mirnas.groups), self._diseases.groups, axis=1)

    def statuses(self, disease: int) -> np.ndarray:
        """(miRNA groups,): a `Status` for each."""
        status = np.zeros(len(self.known), np.int8)
        for value, others in (
            (Status.PARENT, self._diseases.parents(disease)),
            (Status.NARROWER, self._diseases.narrower[disease]),
            (Status.KNOWN, [disease]),
        ):
            status[self.known[:, others].any(axis=1)] = value
        reported = status.copy()
        np.maximum.at(status, self._member[reported[self._generic] > 0], Status.VAGUE)
        status[self._generic[reported[self._member] == Status.KNOWN]] = Status.KNOWN
        return np.maximum(status, ~self._mirnas.orderable * np.int8(Status.UNORDERABLE))

    @cached_property
    def is_new(self) -> np.ndarray:
        """(miRNA groups, disease groups)."""
        return np.array([self.statuses(disease) == Status.NEW for disease in range(self.known.shape[1])]).T

    def earlier_report(self, mirna: int, disease: int) -> tuple[int, int]:
        """The known pair that gives a pair the status NARROWER, PARENT or VAGUE."""
        diseases = [disease, *self._diseases.narrower[disease], *self._diseases.parents(disease)]
        mirnas = [mirna, *self._generic[self._member == mirna].tolist()]
        row, column = np.argwhere(self.known[np.ix_(mirnas, diseases)])[0]
        return mirnas[row], diseases[column]
