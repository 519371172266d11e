"""Use the building blocks alone: similarities, then the NMF mapped over its starting points."""

import jax

import mda_jax
from mda_jax.nn import nmf
from mda_jax.similarity.profiles import functional_similarity, nearest_neighbours
from mda_jax.similarity.semantic import sd1

data = mda_jax.load_dataset("demo")
diseases = sd1(data.annotations.descriptors, data.annotations.mesh)
mirnas = functional_similarity(data.known, diseases)
graphs = [nearest_neighbours(similarity, 10) for similarity in (mirnas, diseases)]
problem = nmf.Problem(data.known, mirnas, diseases, *(graph | graph.T for graph in graphs))


def solve(key):
    return nmf.converge(nmf.initialise(key, problem, rank=16), problem)


factors, convergence = jax.vmap(solve)(jax.random.split(jax.random.key(0), 3))
print(f"X is {factors.x.shape}; objectives {convergence.objective} after {convergence.steps} steps")
