// The views of one disease and of one miRNA.
const TABS = [["new", "New candidates"], ["known", "What is known"]];
const ORDERS = { score: "The likeliest", specificity: "The most specific" };
const PARTS = { popularity: "well studied", "recent activity": "studied lately" };
const PARTS_AGAINST = { popularity: "little studied", "recent activity": "little studied lately" };
const SOURCES = {
  dbDEMC: "dbDEMC collects screens of tumours. It has most well-studied miRNAs for every big cancer, so being in it means little.",
  miRCancer: "miRCancer collects published findings in cancers; what it has is not offered as new.",
  miR2Disease: "miR2Disease collects published findings up to 2009; what it has is not offered as new.",
};

function reasons(disease, mirna, [, parts, inDiseases, ofMirnas, sources]) {
  const named = (sign, words) => parts
    .map((value, at) => [value * sign, `${words[index.parts[at]] || index.parts[at]} ${value > 0 ? "+" : ""}${value.toFixed(1)}`])
    .filter(([size]) => size > 0).sort((a, b) => b[0] - a[0]).map(([, text]) => text);
  const lines = [
    ["For it: ", named(1, PARTS)],
    ["Against it: ", named(-1, PARTS_AGAINST)],
    ["Reported in: ", inDiseases.map((other) => [diseaseLink(other), papers(reportsOn(mirna, other))])],
    ["Reported here, and like it: ", ofMirnas.map((other) => [mirnaLink(other), papers(reportsOn(other, disease))])],
    ["Listed for this disease by: ", sources.map((at) => index.sources[at])],
  ].filter(([, items]) => items.length).map(([label, items]) => element("div", {}, element("b", {}, label), joined(items, "; ")));
  return lines.length ? lines : "Nothing in particular sets it apart.";
}

function hitsPicture(hits, order) {
  const bars = [["A list like this", hits[order]], ["The most famous", hits.popularity], ["At random", hits.chance]];
  const longest = Math.max(...bars.map(([, value]) => value), 0.01);
  return element("figure", {}, element("figcaption", {}, "Of a top 20 made in the past, for diseases like this one, this many were reported afterwards:"),
    bars.map(([label, value]) => element("div", { className: "part" }, element("span", {}, label), element("span", {}, value.toFixed(1)),
      element("div", { className: "bar", style: `width: ${(100 * value) / longest}%` }))));
}

function candidatesView(fields, disease, own) {
  const order = Object.hasOwn(own.lists, fields.order) ? fields.order : "score", tops = Object.keys(own.notes[order]);
  const top = tops.includes(fields.top) ? fields.top : tops[0], [expected, ...trust] = own.notes[order][top];
  const rows = own.lists[order].slice(0, top).map((mirna, at) =>
    [at + 1, mirnaLink(mirna), own.candidates[mirna][0], index.mirnas[mirna][1].map((name) => element("div", {}, name)), reasons(disease, mirna, own.candidates[mirna])]);
  return [
    element("p", { id: "expected", className: "lead" }, expected),
    Object.keys(own.lists).length > 1 && choices(fields, "order", order, Object.entries(ORDERS)),
    tops.length > 1 && choices(fields, "top", top, tops.map((count) => [count, `Top ${count}`])),
    table("candidates", `New miRNAs for ${diseaseName(disease)}, ${ORDERS[order].toLowerCase()}`, ["Rank", "miRNA", "Chance", "Mature names", "Reasons"], rows),
    element("p", { id: "standing", className: "note" }, own.standing),
    index.parts.length > 0 && aside("The numbers in the reasons are what each adds to the score, beside this disease's average candidate."),
    subheading("How far to trust this list"),
    Boolean(own.hits) && hitsPicture(own.hits, order),
    Object.assign(bullets([...trust, ...index.notes]), { id: "notes" }),
    index.sources.map((name) => aside(lookUp(SOURCES, name).length ? SOURCES[name] : `${name} is a table given by whoever made this page.`)),
  ];
}

async function diseaseView(fields) {
  const disease = index.diseases.findIndex(([key]) => key === fields.disease);
  if (disease < 0) return searchView({ search: fields.disease });
  const [key, name] = index.diseases[disease], title = heading(name);
  const mesh = /^D\d+$/.test(key) && outside(`MeSH ${key}`, `https://meshb.nlm.nih.gov/record/ui?ui=${key}`);
  if (disease >= index.listedDiseases) return [title, paragraph(`${index.release} has no miRNA for it, and this page has no list for it. `, mesh)];
  const [own] = await Promise.all([entry("diseases", disease), loadReports()]), tab = fields.tab === "known" ? "known" : "new";
  const found = [disease, ...own.below].flatMap((other) => reports.ofDisease[other] || []).sort((a, b) => a - b);
  return [
    title,
    aside(joined([mesh, own.otherNames.length && `also called ${own.otherNames.join("; ")}`, own.above.length && ["a kind of ", joined(own.above.map(diseaseLink), "; ")]].filter(Boolean), " · ")),
    choices({ disease: key }, "tab", tab, TABS),
    tab === "new" ? candidatesView(fields, disease, own) : [
      own.below.length > 0 && aside(`This includes ${own.below.length} narrower forms of the disease.`),
      await reportsView(fields, `Reports for ${name}`, found),
    ],
    disease < index.ownDiseases && paragraph(link("Check your own list of miRNAs against this disease", { list: "", for: name })),
  ];
}

async function mirnaView(fields) {
  const mirna = index.mirnas.findIndex(([name]) => name === fields.mirna);
  if (mirna < 0) return searchView({ search: fields.mirna });
  const [name, matures, accession, count] = index.mirnas[mirna], tab = fields.tab === "known" ? "known" : "new";
  const [own] = await Promise.all([entry("mirnas", mirna), loadReports()]);
  const inMirbase = accession && outside("miRBase", `https://mirbase.org/hairpin/${accession}`);
  const rows = own.diseases.map((disease, at) => [at + 1, diseaseLink(disease), own.chances[at]]);
  return [
    heading(name),
    aside(joined([inMirbase, matures.slice(0, 6).join(", "), `known in ${count} diseases`].filter(Boolean), " · ")),
    choices({ mirna: name }, "tab", tab, TABS),
    tab === "new"
      ? [table("candidates", `New diseases for ${name}`, ["Rank", "Disease", "Chance"], rows), aside(own.standing), bullets(index.notes)]
      : await reportsView(fields, `Reports for ${name}`, reports.mirnas.flatMap((other, at) => (other === mirna ? [at] : []))),
  ];
}
