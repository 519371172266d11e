"use strict";
// Names reach the page only as text nodes, never as markup.
const $ = (id) => document.getElementById(id);
const current = { column: 0, sortBy: 0, descending: false };
let data;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
// A listener, since an `onkeydown` handler that returns false cancels the key.
function onEnter(node, action) {
  node.addEventListener("keydown", (event) => {
    if (event.key === "Enter") action();
  });
}
const link = (text, href) => element("a", { href, target: "_blank", rel: "noopener" }, text);
const list = (items) => element("ul", {}, ...items.map((item) => element("li", {}, ...[item].flat())));

function words(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/['’]s\b/g, "");
  return (plain.match(/[\p{L}\p{N}]+/gu) || []).filter((word) => word !== "of" && word !== "the");
}
const root = (word) => word.replace(/(?<=..[^siu])s$/, "").replace(/^(cancer|tumou?r)$/, "neoplasm");

// 3 for the same words, 2 if every typed word starts one of the name's, else 0.
function fit(typed, name) {
  const own = words(name), roots = own.map(root);
  if (typed.map(root).sort().join() === [...roots].sort().join()) return 3;
  const starts = (word) => roots.includes(root(word)) || own.some((other) => other.startsWith(word));
  return typed.every(starts) ? 2 : 0;
}

function search() {
  const typed = words($("search").value);
  if (!typed.length) return $("matches").replaceChildren();
  const inData = data.diseases
    .map((disease, column) => {
      const byTerm = Math.max(...[disease.mesh, ...disease.terms].map((term) => fit(typed, term)));
      return { disease, column, fit: Math.max(fit(typed, disease.name), byTerm - 0.5) };
    })
    .filter((match) => match.fit > 0)
    .sort((a, b) => b.fit - a.fit || b.disease.known - a.disease.known)
    .slice(0, 8)
    .map(({ disease, column }) => [
      element("button", { onclick: () => choose(column) }, disease.name),
      element("span", { className: "note" }, ` · ${disease.known} known miRNAs`),
    ]);
  const outside = data.absent
    .filter(([id, heading]) => fit(typed, heading) || fit(typed, id) === 3)
    .slice(0, inData.length ? 2 : 6)
    .map(([id, heading]) => [
      heading,
      element("span", { className: "note" }, ` · no known miRNA; for its list run: mda-jax rank --run=FOLDER --disease=${id}`),
    ]);
  const found = [...inData, ...outside];
  $("matches").replaceChildren(...list(found.length ? found : ["No disease has that name. Try its MeSH heading."]).children);
}

function choose(column) {
  Object.assign(current, { column, sortBy: 0, descending: false });
  $("matches").replaceChildren();
  render();
}

function shortlist() {
  const disease = data.diseases[current.column], details = JSON.parse(disease.candidates);
  return disease.orders[$("order").value].slice(0, Number($("top").value)).map((row, place) => {
    const [score, specificity, parts, cited, support, chance] = details[row];
    const [name, matures, [accession]] = data.mirnas[row];
    return { rank: place + 1, row, name, matures, accession, score, specificity, parts, cited, support, chance };
  });
}

const otherName = ([row, column]) => (column === current.column ? data.mirnas[row][0] : data.diseases[column].name);
const papers = (cell) => data.papers[cell.join()] || [];
const citation = (cell) => [
  otherName(cell),
  ...papers(cell).flatMap((pmid, at) => [at ? ", " : ": PMID ", link(pmid, `https://pubmed.ncbi.nlm.nih.gov/${pmid}/`)]),
];
const verdict = (supported) => (supported === null ? "not covered" : supported ? "supported" : "not supported");

function columns() {
  return [
    { title: "rank", value: (c) => c.rank },
    { title: "mirna", value: (c) => c.name },
    { title: "score", value: (c) => c.score, shown: (c) => c.score.toPrecision(3), highFirst: true },
    { title: "specificity", value: (c) => c.specificity, shown: (c) => c.specificity.toFixed(2), highFirst: true },
    { title: "status", value: () => "new", style: () => "new" },
    { title: "chance", value: (c) => c.chance, highFirst: true },
    ...data.sources.map((title, at) => ({
      title,
      value: (c) => verdict(c.support[at]),
      style: (c) => (c.support[at] === null ? "uncovered" : c.support[at] ? "yes" : ""),
      highFirst: true,
    })),
  ];
}

function reasons(candidate) {
  const largest = Math.max(...candidate.parts.map(Math.abs), 1e-9);
  const parts = candidate.parts.map((value, at) =>
    element("div", { className: "part" }, element("span", {}, data.parts[at]),
      element("span", {}, (value > 0 ? "+" : "") + value.toFixed(2)),
      element("div", { className: value < 0 ? "bar against" : "bar", style: `width: ${(100 * Math.abs(value)) / largest}%` })));
  const section = (title, items) => (items.length ? [element("h3", {}, title), list(items)] : []);
  const cited = (here) => candidate.cited.filter(([, column]) => (column === current.column) === here).map(citation);
  const entry = candidate.accession ? [link("Its entry in miRBase", `https://mirbase.org/hairpin/${candidate.accession}`)] : [];
  const blocks = [
    parts.length ? [element("h3", {}, "Why it scores above an average candidate"), ...parts] : [],
    [
      ...section("Known in related diseases", cited(false)),
      ...section("Related miRNAs known in this disease", cited(true)),
    ],
    section("Mature names, for ordering reagents", [...candidate.matures, ...entry]),
  ].filter((block) => block.length);
  const content = blocks.length ? blocks.map((block) => element("div", {}, ...block)) : ["No related pair is known."];
  return element("tr", { className: "reasons" }, element("td", { colSpan: columns().length }, element("div", {}, ...content)));
}

function candidateRow(candidate) {
  const cells = columns().map(({ value, shown = value, style }) =>
    element("td", { className: style ? style(candidate) : "" }, shown(candidate)));
  const row = element("tr", { className: "candidate", tabIndex: 0, ariaExpanded: "false" }, ...cells);
  row.onclick = () => {
    const open = row.ariaExpanded === "true";
    if (open) row.nextSibling.remove();
    else row.after(reasons(candidate));
    row.ariaExpanded = String(!open);
  };
  onEnter(row, () => row.click());
  return row;
}

function heading({ title, highFirst }, at) {
  const sort = () => {
    Object.assign(current, { sortBy: at, descending: at === current.sortBy ? !current.descending : Boolean(highFirst) });
    render();
  };
  return element("th", {}, element("button", { onclick: sort }, title + (at === current.sortBy ? (current.descending ? " ▾" : " ▴") : "")));
}

function supportNotes(candidates) {
  return data.diseases[current.column].sources.map((source, at) => {
    if (!source) return `${data.sources[at]} does not cover this disease.`;
    const n = candidates.length, hits = candidates.filter((c) => c.support[at]).length;
    const popular = source.popular.slice(0, n).filter(Boolean).length;
    return `${data.sources[at]} lists ${hits} of these ${n}. It lists ${popular} of the ${n} most popular candidates, ` +
      `and ${(100 * source.base).toFixed(1)}% of all candidates.`;
  });
}

function render() {
  const disease = data.diseases[current.column], candidates = shortlist(), { value } = columns()[current.sortBy];
  const mesh = /^D\d+$/.test(disease.mesh) ? [" ", link(`MeSH ${disease.mesh}`, `https://meshb.nlm.nih.gov/record/ui?ui=${disease.mesh}`)] : [];
  $("disease").textContent = disease.name;
  $("standing").replaceChildren(disease.standing, ...mesh);
  $("notes").replaceChildren(...list([...disease.expect[$("order").value][$("top").value], ...supportNotes(candidates), ...data.notes]).children);
  const compare = (a, b) => (typeof a === "number" ? a - b : a.localeCompare(b, "en", { numeric: true }));
  candidates.sort((a, b) => compare(value(a), value(b)) * (current.descending ? -1 : 1));
  $("candidates").tHead.replaceChildren(element("tr", {}, ...columns().map(heading)));
  $("candidates").tBodies[0].replaceChildren(...candidates.map(candidateRow));
  $("answer").hidden = false;
}

function exportTsv() {
  // A leading apostrophe stops a spreadsheet from running text as a formula.
  const cell = (value) => (typeof value === "number" ? value : `"${value.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`);
  const disease = data.diseases[current.column].name;
  const cite = (pair) => otherName(pair) + (papers(pair).length ? ` (PMID ${papers(pair).join(", ")})` : "");
  const rows = [
    [...columns().map(({ title }) => title), "disease", "mature_names", ...data.parts, "known_pairs", "data_release"],
    ...shortlist().map((c) => [...columns().map(({ value }) => value(c)), disease, c.matures.join("; "), ...c.parts,
      c.cited.map(cite).join("; "), data.release]),
  ];
  const file = new Blob([rows.map((row) => row.map(cell).join("\t") + "\n").join("")], { type: "text/tab-separated-values" });
  element("a", { href: URL.createObjectURL(file), download: `${words(disease).join("_") || "shortlist"}.tsv` }).click();
}

async function start() {
  const text = atob($("data").textContent), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  data = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  $("search").oninput = search;
  onEnter($("search"), () => $("matches").querySelector("button")?.click());
  $("order").onchange = $("top").onchange = render;
  $("export").onclick = exportTsv;
  const counts = data.diseases.map((disease) => disease.known);
  choose(counts.indexOf(Math.max(...counts)));
  search();
}
start();
