"""A shortlist and the known pairs behind it, as a graph for Cytoscape."""

import networkx as nx

from mda_jax.analysis.answers import Shortlist, status


def neighbourhood(shortlist: Shortlist) -> nx.Graph:
    """Nodes have `name` and `kind`. An edge is `predicted`, with rank and score, or `known`, with PMIDs."""
    ranker, data = shortlist.ranker, shortlist.ranker.data
    graph = nx.Graph(name=shortlist.title, data_release=data.release)

    def link(row: int, column: int, **attributes: object) -> None:
        graph.add_node(f"mirna{row}", name=data.mirnas[row], kind="miRNA")
        graph.add_node(f"disease{column}", name=data.diseases[column], kind="disease")
        graph.add_edge(f"mirna{row}", f"disease{column}", **attributes)

    for place, own in enumerate(shortlist.candidates, start=1):
        link(own.row, own.column, kind="predicted", rank=place, score=own.score, status=status(ranker, own))
        for cell in [*own.cited, *(own.earlier or ())[1:]]:
            link(*cell, kind="known", pmids=" ".join(map(str, ranker.pmids(cell))))
    return graph
