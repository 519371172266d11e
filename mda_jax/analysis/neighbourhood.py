"""A shortlist and the known pairs behind it, as a graph for Cytoscape."""

import networkx as nx

from mda_jax.analysis.answers import Shortlist, status_in_words
from mda_jax.data.names import tidy


def neighbourhood(shortlist: Shortlist) -> nx.Graph:
    """Nodes have `name` and `kind`. An edge is `predicted`, with rank and score, or `known`, with PMIDs.

    Text is tidied, since XML has no way to write a control character.
    """
    ranker = shortlist.ranker
    graph = nx.Graph(name=tidy(shortlist.title), data_release=tidy(ranker.data.coverage))

    def link(mirna: int, disease: int, **attributes: object) -> None:
        graph.add_node(f"mirna{mirna}", name=tidy(ranker.mirna_names[mirna]), kind="miRNA")
        graph.add_node(f"disease{disease}", name=tidy(ranker.disease_names[disease]), kind="disease")
        graph.add_edge(f"mirna{mirna}", f"disease{disease}", **attributes)

    for place, own in enumerate(shortlist.candidates, start=1):
        status = tidy(status_in_words(ranker, own.pair))
        link(own.mirna, own.disease, kind="predicted", rank=place, score=own.score, status=status)
        for pair in filter(None, [*own.cited, ranker.earlier_report(own.pair)]):
            link(*pair, kind="known", pmids=" ".join(map(str, ranker.pmids(pair))))
    return graph
