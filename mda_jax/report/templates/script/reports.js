// What is already published.
const REPORTS_AT_FIRST = 50, PAPERS_SHOWN = 3;
let reports;

async function loadReports() {
  if (reports) return;
  const { columns, texts, groups } = await unpack("reports", "json");
  const [mirnas, diseases] = ["mirna", "disease"].map((side) => columns[side].map((at) => groups[side][at]));
  const ofDisease = Array.from({ length: index.ownDiseases }, () => []);
  diseases.forEach((disease, at) => ofDisease[disease].push(at));
  reports = { columns, texts, mirnas, diseases, ofDisease };
}
const reportsOn = (mirna, disease) => (reports.ofDisease[disease] || []).filter((at) => reports.mirnas[at] === mirna);

function papers(found) {
  const pmids = [...new Set(found.map((at) => reports.columns.pmid[at]).filter(Boolean))];
  return pmids.length ? [" (PMID ", joined(pmids.slice(0, PAPERS_SHOWN).map(paperLink)), pmids.length > PAPERS_SHOWN ? ", …)" : ")"] : [];
}

// `found` are positions in the table of reports, which has the latest first.
async function reportsView(fields, about, found) {
  const sentences = await unpack("sentences", "json"), { columns, texts } = reports;
  const text = (name, at) => texts[name][columns[name][at]];
  const shown = fields.rows === "all" ? found : found.slice(0, REPORTS_AT_FIRST);
  const rows = shown.map((at) => [
    link(text("mirna", at), { mirna: mirnaName(reports.mirnas[at]) }),
    link(text("disease", at), diseaseFields(reports.diseases[at])),
    columns.pmid[at] && paperLink(columns.pmid[at]),
    columns.year[at],
    [text("evidence", at).replaceAll("_", " "), text("causal", at) && " (causal)"],
    text("direction", at),
    sentences[columns.sentence[at]],
    text("source", at),
  ]);
  const sizes = [["latest", `The latest ${REPORTS_AT_FIRST}`], ["all", `All ${found.length}`]];
  return [
    paragraph(`${found.length} reports, the latest first.`),
    found.length > REPORTS_AT_FIRST && choices(fields, "rows", fields.rows || "latest", sizes),
    table("reports", `${about}, ${shown.length} of ${found.length}`, ["miRNA", "Disease", "PMID", "Year", "Evidence", "Direction", "Sentence", "Source"], rows),
    aside(index.words.year),
  ];
}
