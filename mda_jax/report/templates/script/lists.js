// A pasted list: prioritised for a disease, or read as a panel.
const DISEASES_SHOWN = 10;
const warning = (...children) => element("p", { className: "warning", role: "alert" }, children);

async function listView(fields) {
  const box = element("textarea", { id: "pasted", rows: 5, value: fields.list, spellcheck: false });
  const target = element("input", { id: "target", value: fields.for || "", autocomplete: "off" });
  const form = element("form", { id: "list" },
    element("label", {}, "Your miRNAs, such as the significant hits of a screen, one to a line or separated by commas", box),
    element("label", {}, "The disease that you study. Leave it empty to see which diseases the list points to.", target),
    element("button", {}, "Check the list"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = address({ list: box.value, for: target.value });
  });
  return [heading("Your own list"), form, await listAnswer(fields)];
}

async function listAnswer(fields) {
  const names = fields.list.split(/\s*(?:[\n\t;]|(?<!mature|star),| +(?=hsa-|mir|let))\s*/i).map((name) => name.trim()).filter(Boolean);
  if (!index.prior) return warning("This data is too large for the page to hold every pair. Use mda-jax prioritise or mda-jax panel.");
  if (!names.length) return [];
  if (names.some((name) => /(^|\s)[-+]?[\d.]+(e[-+]?\d+)?$/i.test(name) && !mirnasNamed(name).length))
    return warning("This looks like a table with numbers. Paste only the names of the significant miRNAs; the page applies no thresholds.");
  await loadReports();
  if (!(fields.for || "").trim()) return panelAnswer(fields, names);
  const meant = diseasesNamed(fields.for);
  if (meant.length === 1 && meant[0] < index.ownDiseases) return prioritised(meant[0], names);
  if (meant.length === 1) return warning(`No miRNA is known for ${diseaseName(meant[0])}, so the page has only `, link("its top candidates", diseaseFields(meant[0])), ". mda-jax prioritise orders any list for it.");
  const offers = (meant.length ? meant : suggestedDiseases(fields.for)).slice(0, MOST_SUGGESTIONS);
  return [warning(`“${fields.for}” is not the whole name of one disease.`), bullets(offers.map((own) => link(diseaseName(own), { ...fields, for: diseaseName(own) })))];
}

async function prioritised(disease, names) {
  const [places, own] = await Promise.all([placesIn(disease), entry("diseases", disease)]);
  const chances = own.chances.flatMap(([text, value, count]) => Array(count).fill([text, value]));
  const [offered, , , unrecognised] = index.words.outcomes;
  const checked = names.map((name) => {
    const [mirna, ...others] = mirnasNamed(name);
    if (mirna === undefined || others.length) return { name, outcome: unrecognised, detail: index.words.unknownName };
    if (mirna === IN_MIRBASE_ONLY) return { name, outcome: offered, place: places.length, detail: index.words.neverReported };
    const status = Math.max(0, -places[mirna]), found = [disease, ...own.below, ...own.above].flatMap((other) => reportsOn(mirna, other));
    return { name, mirna, outcome: index.outcomes[status], place: Math.max(0, places[mirna]), detail: status ? [index.statuses[status], papers(found)] : "" };
  });
  const rankOf = (row) => index.words.outcomes.indexOf(row.outcome);
  checked.sort((a, b) => rankOf(a) - rankOf(b) || (a.place || 0) - (b.place || 0));
  const chanceOf = (row) => (row.outcome === offered && chances[row.place]) || ["", 0];
  const rows = checked.map((row, at) =>
    [row.outcome === offered ? at + 1 : "", row.name, row.mirna !== undefined && mirnaLink(row.mirna), row.outcome, chanceOf(row)[0], row.detail]);
  const expected = [...new Map(checked.map((row) => [row.mirna, chanceOf(row)[1]])).values()].reduce((sum, value) => sum + value, 0);
  const counts = index.words.outcomes.map((outcome) => [checked.filter((row) => row.outcome === outcome).length, outcome]).filter(([count]) => count);
  return [
    subheading(["For ", diseaseLink(disease)]),
    element("p", { className: "lead" }, `${counts.map((own) => own.join(" ")).join(", ")}.`,
      expected > 0 && ` Expect about ${expected.toFixed(expected < 0.1 ? 2 : 1)} of those offered to be reported within two years, whatever your own results.`),
    table("prioritised", `Your miRNAs for ${diseaseName(disease)}`, ["Rank", "You gave", "miRNA", "Status", "Chance", "Detail"], rows),
    bullets(index.notes),
  ];
}

async function panelAnswer(fields, names) {
  const isUsed = (name) => mirnasNamed(name).length === 1 && mirnasNamed(name)[0] !== IN_MIRBASE_ONLY;
  const mirnas = [...new Set(names.filter(isUsed).map((name) => mirnasNamed(name)[0]))], strays = names.filter((name) => !isUsed(name));
  const specificity = new Int32Array(index.ownDiseases), order = fields.order === "specificity" ? fields.order : "score";
  for (const added of await Promise.all(mirnas.map(panelEvidence))) added.forEach((value, at) => (specificity[at] += value));
  const value = (disease) => specificity[disease] + (order === "score" ? index.prior[disease] : 0), given = new Set(mirnas);
  const listed = [...specificity.keys()].filter((disease) => reports.ofDisease[disease].some((at) => given.has(reports.mirnas[at])));
  const rows = listed.sort((a, b) => value(b) - value(a)).slice(0, DISEASES_SHOWN).map((disease, at) => {
    const behind = mirnas.map((mirna) => [mirna, reportsOn(mirna, disease)]).filter(([, found]) => found.length);
    return [at + 1, diseaseLink(disease), (value(disease) / index.unit).toFixed(1), `${behind.length} of ${mirnas.length}`,
      joined(behind.map(([mirna, found]) => [mirnaLink(mirna), papers(found)]), "; ")];
  });
  return [
    subheading("Diseases that these miRNAs point to"),
    element("p", { className: "lead" }, index.words.noDiagnosis),
    strays.length > 0 && warning(`Not in the data, and so not used: ${strays.join(", ")}.`),
    choices(fields, "order", order, Object.entries(ORDERS)),
    table("panel", `Diseases for your miRNAs, ${ORDERS[order].toLowerCase()}`, ["Rank", "Disease", "Score", "Reported for it", "Papers"], rows),
  ];
}
