"""All that can be said of one pair."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from mda_jax.analysis import notes
from mda_jax.analysis.answers import cite, open_disease, status_in_words
from mda_jax.analysis.lookup import find_mirna
from mda_jax.analysis.prediction import Prediction
from mda_jax.analysis.reports import report_rows, reports_of
from mda_jax.analysis.shortlist import Candidate, Ranker
from mda_jax.analysis.table import Answer, percent
from mda_jax.data.novelty import Status
from mda_jax.errors import MissingFileError
from mda_jax.readers.downloads import DATA_FOLDER_VARIABLE, fetch_recorded
from mda_jax.readers.gene_sets import read_gmt
from mda_jax.readers.mirbase import mirgenedb_loci

Row = tuple[str, str, str, str]  # Section, item, detail and PMIDs.
_PATHWAYS_SHOWN, _PATHWAYS_OF_A_GENE = 10, 2
_LARGEST_PATHWAY = 300  # Genes. Larger ones, such as "Signal Transduction", say nothing.


def explain(prediction: Prediction, disease: str, mirna: str) -> Answer:
    """A pair's rank, chance and reasons, the reports on and near it, and the miRNA's standing and targets."""
    group, mirna_note = find_mirna(prediction.data, mirna)
    ranker, column, disease_note = open_disease(prediction, disease)
    missing: list[str] = []
    [candidate] = ranker.describe(column, [group])
    rows = [*_standing(ranker, candidate), *_reports(ranker, candidate)]
    rows += [*_authenticity(ranker, group, missing), *_targets(ranker, group, column, missing)]
    sentences = [
        disease_note,
        mirna_note,
        *notes.mentioned(ranker, column, [group]),
        *missing,
        *notes.general_notes(ranker.prediction),
    ]
    header = "section", "item", "detail", "pmids"
    return Answer(f"{ranker.mirna_names[group]} in {ranker.disease_names[column]}", header, rows, sentences, header)


def _standing(ranker: Ranker, candidate: Candidate) -> Iterator[Row]:
    mirna, disease = candidate.pair
    new = ranker.ordered(disease, "score")
    yield "pair", "status", status_in_words(ranker, (mirna, disease)), ""
    if candidate.status == Status.NEW:
        yield "pair", "rank", f"{new.tolist().index(mirna) + 1} of {len(new):,} new candidates", ""
    else:
        above = int(np.sum(ranker.scores[new, disease] > candidate.score))
        yield "pair", "rank", f"not offered; its score would make it {above + 1} among {len(new):,} new candidates", ""
    why_none = "only new pairs have one" if candidate.status != Status.NEW else "the run has no dates or no backtest"
    yield "pair", "chance", percent(candidate.chance) or f"none: {why_none}", ""
    yield "pair", "score", f"{candidate.score:.3g}", ""
    for name, value in candidate.contributions.items():
        yield "contribution", name, f"adds {value:+z.2f} against the disease's average candidate", ""
    for source, verdict in zip(ranker.prediction.evidence, candidate.support, strict=True):
        yield "database", source.name, notes.SUPPORT_WORDS[verdict], ""


def _reports(ranker: Ranker, candidate: Candidate) -> Iterator[Row]:
    data, (mirna, disease) = ranker.data, candidate.pair
    own = reports_of(data, [mirna], [disease, *data.disease_identity.narrower[disease]])
    for name, where, pmid, year, kind, _, _, sentence, _ in report_rows(data, own):
        yield "report", f"{name} in {where}", ": ".join(map(str, filter(None, [year, kind, sentence]))), str(pmid or "")
    for pair in candidate.cited:
        [latest] = report_rows(data, reports_of(data, [pair[0]], [pair[1]])[:1])
        section = "in a related disease" if pair[0] == mirna else "a related miRNA here"
        yield section, cite(ranker, (mirna, disease), pair, 0), latest[7], _listed(ranker.pmids(pair))


def _listed(pmids: list[int]) -> str:
    return ", ".join(map(str, pmids))


def _authenticity(ranker: Ranker, mirna: int, missing: list[str]) -> Iterator[Row]:
    data = ranker.data
    infos = [data.annotations.mirnas[row] for row in data.mirna_identity.rows_of[mirna]]
    if not any(info.accessions and not info.generic for info in infos):
        return
    yield "miRNA", "mature names", ", ".join(ranker.matures(mirna)), ""
    try:
        accepted = set(mirgenedb_loci({}).values()) & {locus for info in infos for locus in info.loci}
    except MissingFileError:
        missing.append(f"MirGeneDB is not in {DATA_FOLDER_VARIABLE}, so the miRNA was not looked up there.")
        return
    yield (
        "miRNA",
        "MirGeneDB",
        "accepted as a real miRNA gene" if accepted else "not among the genes that it accepts",
        "",
    )


def _targets(ranker: Ranker, mirna: int, disease: int, missing: list[str]) -> Iterator[Row]:
    targets, papers, sharers = ranker.data.annotations.targets, defaultdict(set), defaultdict(set)
    groups, is_known = ranker.data.mirna_identity.groups[targets.mirna], ranker.known[:, disease]
    for group, gene, pmid in zip(groups.tolist(), targets.gene.tolist(), targets.pmid.tolist(), strict=True):
        if group == mirna:
            papers[gene.upper()].add(pmid)
        elif is_known[group]:
            sharers[gene.upper()].add(group)
    if not papers:
        missing.append("The run knows no validated target of this miRNA.")
        return
    try:
        sets = read_gmt(fetch_recorded("targets/reactome.gmt", {}))
    except MissingFileError:
        sets = {}
        missing.append(f"Reactome is not in {DATA_FOLDER_VARIABLE}, so no pathway is given.")
    held = {name: papers.keys() & set(genes) for name, genes in sets.items() if len(genes) <= _LARGEST_PATHWAY}
    pathways = [name for name, count in Counter({name: len(own) for name, own in held.items()}).most_common() if count]
    for gene in sorted(papers, key=lambda gene: (-len(sharers[gene]), -len(papers[gene]), gene)):
        shared = f"Also a target of {len(sharers[gene])} of the disease's known miRNAs." if sharers[gene] else ""
        own = "; ".join([name for name in pathways if gene in held[name]][:_PATHWAYS_OF_A_GENE])
        yield "target", gene, f"{shared} {own}".strip(), _listed(sorted(papers[gene] - {0}, reverse=True))
    for name in pathways[:_PATHWAYS_SHOWN]:
        yield "pathway", name, ", ".join(sorted(held[name])), ""
    missing.append(
        "Targets are miRTarBase's strong evidence, for either arm and in any tissue. Pathways are not tested."
    )
