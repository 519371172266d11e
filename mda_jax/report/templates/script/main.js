// Every view follows from the address alone, so links, reloading and Back all work.
function homeView() {
  const mostKnown = (rows, at) => [...rows.keys()].sort((a, b) => rows[b][at] - rows[a][at]);
  const diseases = mostKnown(index.diseases, 2).filter((disease) => index.diseases[disease][2]), mirnas = mostKnown(index.mirnas, 3);
  const examples = [...new Set([1, 30, 90].map((at) => diseases[Math.min(at, diseases.length - 1)]))];
  const sample = [5, 40, 120, 250, 400].map((at) => mirnaName(mirnas[at % mirnas.length])).join("\n");
  return [
    heading("Which miRNAs are worth testing in your disease?"),
    paragraph("This page knows which miRNAs have been published for which diseases. It offers pairs that its sources lack, each with its reasons. It works offline, and nothing that you type leaves it."),
    bullets([
      ["Type a disease above for its new candidates and what is known. Try ", joined(examples.map(diseaseLink), " or "), "."],
      ["Type a miRNA for its diseases. Try ", mirnaLink(mirnas[0]), "."],
      ["Paste the hits of your own experiment to ", link("sort the new from the published", { list: sample, for: diseaseName(examples[0]) }),
        ", or to see ", link("which diseases they point to", { list: sample }), "."],
    ]),
    paragraph("Expect little of a list alone: no model foresees discoveries much better than counting which miRNAs are famous. What is specific to your disease comes from your own data."),
    index.notes.map((note) => aside(note)),
  ];
}

function searchView({ search }) {
  const count = meanings(search).length, offers = suggestions(search).slice(0, count || undefined);
  const title = count > 1 ? `“${search}” may mean several things` : count ? `“${search}”` : `Nothing is called “${search}”`;
  const advice = mirnasNamed(search).includes(IN_MIRBASE_ONLY) ? "It is in miRBase, but the data has no report of it for any disease."
    : offers.length ? "Did you mean:" : "Try a disease's MeSH heading, or a miRNA's name such as miR-21.";
  return [heading(title), paragraph(advice), bullets(offers)];
}

let shownAddress;
async function show() {
  const own = (shownAddress = location.hash), fields = Object.fromEntries(new URLSearchParams(own.slice(1)));
  const [, view] = Object.entries({ disease: diseaseView, mirna: mirnaView, list: listView, search: searchView }).find(([key]) => key in fields) || [];
  const focused = document.activeElement.id, wasInside = $("view").contains(document.activeElement) || $("suggestions").contains(document.activeElement);
  $("view").ariaBusy = "true";
  $("suggestions").replaceChildren();
  const content = await (view || homeView)(fields);
  if (own !== shownAddress) return;
  $("view").replaceChildren(element("div", {}, content));
  $("view").ariaBusy = "false";
  document.title = `${$("title").textContent} · miRNAs worth testing`;
  // The link that was followed is gone, so the keyboard needs a new place.
  if (focused && $(focused)) $(focused).focus({ preventScroll: true });
  else if (wasInside) $("view").focus();
}

function suggest() {
  $("suggestions").replaceChildren(...bullets(suggestions($("search").value)).children);
}

function moveAmongSuggestions(event) {
  const stops = [$("search"), ...$("suggestions").querySelectorAll("a")], step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") $("suggestions").replaceChildren();
  if (!step) return;
  event.preventDefault();
  stops[stops.indexOf(document.activeElement) + step]?.focus();
}

const ready = unpack("index", "json").then((content) => {
  index = content;
  indexWords();
  addEventListener("hashchange", show);
  show();
  suggest();
});
$("search").addEventListener("input", () => ready.then(suggest));
for (const id of ["search", "suggestions"]) $(id).addEventListener("keydown", moveAmongSuggestions);
$("suggestions").addEventListener("click", (event) => event.target.hash === location.hash && $("suggestions").replaceChildren());
$("ask").addEventListener("submit", async (event) => {
  event.preventDefault();
  await ready;
  const text = $("search").value.trim(), meant = meanings(text);
  $("suggestions").replaceChildren();
  location.hash = !text ? "" : address(meant.length === 1 ? meant[0] : { search: text });
});
