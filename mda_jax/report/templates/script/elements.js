// Names reach the page only as text nodes, never as markup.
const $ = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}
const paragraph = (...children) => element("p", {}, children);
const aside = (...children) => element("p", { className: "note" }, children);
const heading = (text) => element("h2", { id: "title" }, text);
const subheading = (text) => element("h3", {}, text);
const bullets = (items) => element("ul", {}, items.map((item) => element("li", {}, item)));
const joined = (items, separator = ", ") => items.flatMap((item, at) => (at ? [separator, item] : [item]));

const address = (fields) => "#" + new URLSearchParams(fields);
const link = (text, fields) => element("a", { href: address(fields) }, text);
const outside = (text, href) => element("a", { href, target: "_blank", rel: "noopener" }, text);
const paperLink = (pmid) => outside(String(pmid), `https://pubmed.ncbi.nlm.nih.gov/${pmid}/`);

// Links that each change one field of the address; `options` are [value, label].
function choices(fields, name, current, options) {
  const choice = ([value, label]) =>
    Object.assign(link(label, { ...fields, [name]: value }), { id: `${name}-${value}`, ariaCurrent: String(String(value) === String(current)) });
  return element("nav", { className: "choices", ariaLabel: name }, options.map(choice));
}

// A table with a button that saves what it shows. `about` says what that is, in the file's name and on each row.
function table(id, about, header, rows) {
  const cells = (row) => row.map((cell, at) => {
    const node = element("td", {}, element("div", {}, cell));
    node.dataset.label = header[at];
    return node;
  });
  const body = element("tbody", {}, rows.map((row) => element("tr", {}, cells(row))));
  const head = element("thead", {}, element("tr", {}, header.map((title) => element("th", { scope: "col" }, title))));
  const button = element("button", { className: "export", onclick: () => save(about, header, body) }, `Export these ${rows.length} rows`);
  return rows.length ? [element("table", { id, className: "records" }, head, body), paragraph(button)] : paragraph("None.");
}

function save(about, header, body) {
  // A leading apostrophe stops a spreadsheet from running text as a formula, and the mark tells it the encoding.
  const cell = (text) => `"${text.replace(/^(?!-?[\d.]+$)[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = [...body.rows].map((row) => [...[...row.cells].map((own) => own.innerText.trim().replace(/\s*\n\s*/g, " | ")), about, index.release]);
  const text = [[...header, "List", "Data"], ...rows].map((row) => row.map(cell).join(",") + "\n").join("");
  const file = new Blob(["\ufeff", text], { type: "text/csv" });
  element("a", { href: URL.createObjectURL(file), download: `${about.replace(/[^\p{L}\p{N}]+/gu, "_")}.csv` }).click();
}
