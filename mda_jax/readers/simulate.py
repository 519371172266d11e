"""A seeded simulation with what makes real data hard: skewed degrees, families, a disease tree, dates."""

import numpy as np
from scipy.special import log_softmax

from mda_jax.data.dataset import Account, Annotations, Dataset, Origin, check_size
from mda_jax.data.hierarchy import Hierarchy
from mda_jax.data.mesh import Descriptor, Mesh
from mda_jax.data.mirbase import MirnaInfo
from mda_jax.data.records import Records

RELEASE = "Simulated data (not real biology)"
_FIRST_YEAR, _YEARS = 2005, 16
_TOPICS = 12
_FOCUS = 2.0  # How strongly an entity keeps to its own topics.
_CHILDREN = 4


def simulate(n_mirnas: int = 160, n_diseases: int = 100, n_reports: int = 2600, seed: int = 0) -> Dataset:
    """Invented reports. Families and branches of the tree share topics, and fame comes and goes."""
    check_size(n_mirnas, n_diseases, "The simulation")
    rng = np.random.default_rng(seed)
    family = np.sort(rng.integers(0, max(1, n_mirnas // 3), n_mirnas))
    mirna_topics = rng.normal(size=(n_mirnas, _TOPICS))[family] + 0.5 * rng.normal(size=(n_mirnas, _TOPICS))
    mesh, disease_topics = _disease_tree(rng, n_diseases)
    mirna_fame, disease_fame = 1.1 * rng.normal(size=n_mirnas), 1.1 * rng.normal(size=n_diseases)
    mirna_leaning, disease_leaning = (log_softmax(_FOCUS * own, axis=1) for own in (mirna_topics, disease_topics))
    trend = 0.6 * rng.normal(size=n_mirnas)

    period = (_YEARS * np.sqrt(rng.random(n_reports))).astype(int)  # The literature grows.
    topic = rng.integers(0, _TOPICS, n_reports)
    rows, columns = np.zeros(n_reports, int), np.zeros(n_reports, int)
    for when, what in np.ndindex(_YEARS, _TOPICS):
        these = np.flatnonzero((period == when) & (topic == what))
        fame_now = mirna_fame + trend * (2 * when / _YEARS - 1)
        rows[these] = _draw(rng, fame_now + mirna_leaning[:, what], len(these))
        columns[these] = _draw(rng, disease_fame + disease_leaning[:, what], len(these))
    rows, columns, years = np.unique([rows, columns, _FIRST_YEAR + period], axis=1)

    names = tuple(f"sim-rna-{index + 1:04d}" for index in range(n_mirnas))
    infos = tuple(
        MirnaInfo(loci=(name,), matures=(f"{name}-5p", f"{name}-3p"), families=(f"sim-family-{number + 1}",))
        for name, number in zip(names, family, strict=True)
    )
    return Dataset(
        sources=(Origin(RELEASE, int(years.max())),),
        mirnas=names,
        diseases=tuple(descriptor.heading for descriptor in mesh.descriptors.values()),
        records=Records.of(rows, columns, year=years, causal=rng.random(len(rows)) < 0.25),
        annotations=Annotations(infos, tuple(mesh.descriptors), tuple(mesh.descriptors), Hierarchy(mesh)),
        account=Account(rows_read=len(rows)),
    )


def _draw(rng: np.random.Generator, log_weights: np.ndarray, count: int) -> np.ndarray:
    weights = np.exp(log_weights)
    return rng.choice(len(weights), count, p=weights / weights.sum())


def _disease_tree(rng: np.random.Generator, n_diseases: int) -> tuple[Mesh, np.ndarray]:
    """A forest in which children take after their parents, and topics (diseases, topics)."""
    topics = rng.normal(size=(n_diseases, _TOPICS))
    numbers: list[str] = []
    for index in range(n_diseases):
        parent, place = index // _CHILDREN - 1, index % _CHILDREN + 1
        numbers.append(f"{numbers[parent]}.{place}" if parent >= 0 else f"S{place}")
        if parent >= 0:
            topics[index] = 0.85 * topics[parent] + 0.53 * topics[index]
    descriptors = (
        Descriptor(f"SIM{index + 1:04d}", f"Simulated disease {index + 1:04d}", (), (number,))
        for index, number in enumerate(numbers)
    )
    return Mesh(descriptors), topics
