// Finding diseases and miRNAs. Only a whole name opens anything; the rest are suggestions.
const IN_MIRBASE_ONLY = -1, MOST_SUGGESTIONS = 8;
const diseaseName = (disease) => index.diseases[disease][1];
const mirnaName = (mirna) => index.mirnas[mirna][0];
const diseaseFields = (disease) => ({ disease: index.diseases[disease][0] });
const diseaseLink = (disease) => link(diseaseName(disease), diseaseFields(disease));
const mirnaLink = (mirna) => link(mirnaName(mirna), { mirna: mirnaName(mirna) });

const respelled = (text, rules) => rules.reduce((own, [pattern, replacement]) => own.replace(new RegExp(pattern, "g"), replacement), text);
const mirnaSpelling = (text) => respelled(text.trim().toLowerCase(), index.rules.mirnas);
function typedWords(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/['’]s/g, "").replace(/^\s*mesh:/, "");
  return (plain.match(/[\p{L}\p{N}]+/gu) || []).filter((word) => !index.rules.fillers.includes(word));
}
const rootOf = (word) => respelled(word, index.rules.words);
const lookUp = (table, key) => (Object.hasOwn(table, key) ? table[key] : []);
const diseasesNamed = (text) => lookUp(index.diseaseIndex, typedWords(text).map(rootOf).sort().join(" "));
const mirnasNamed = (text) => lookUp(index.mirnaIndex, mirnaSpelling(text));

// The addresses that a whole name may mean.
function meanings(text) {
  const mirnas = mirnasNamed(text).filter((mirna) => mirna !== IN_MIRBASE_ONLY);
  return [...diseasesNamed(text).map(diseaseFields), ...mirnas.map((mirna) => ({ mirna: mirnaName(mirna) }))];
}

let wordingsWith; // Each word of the index, with the wordings that have it.
function indexWords() {
  wordingsWith = new Map();
  for (const wording in index.diseaseIndex)
    for (const word of wording.split(" ")) (wordingsWith.get(word) || wordingsWith.set(word, []).get(word)).push(wording);
}

// Whether one letter added, dropped, changed or swapped turns one word into the other.
function isSlip(a, b) {
  if (Math.abs(a.length - b.length) > 1) return false;
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  return swapped || [[1, 1], [1, 0], [0, 1]].some(([i, j]) => a.slice(at + i) === b.slice(at + j));
}

function suggestedDiseases(text) {
  const vocabulary = [...wordingsWith.keys()];
  const fitting = typedWords(text).map((word) => {
    const root = rootOf(word), starting = vocabulary.filter((own) => own === root || own.startsWith(word));
    if (word.length > 2 && "cancer".startsWith(word)) starting.push(rootOf("cancer"));
    const words = starting.length || word.length < 4 ? starting : vocabulary.filter((own) => isSlip(root, own) || isSlip(word, own));
    if (isSlip(word, "cancer")) words.push(rootOf("cancer"));
    return new Set(words.flatMap((own) => wordingsWith.get(own) || []));
  });
  const wordings = [...(fitting[0] || [])].filter((wording) => fitting.every((own) => own.has(wording)));
  const diseases = [...new Set(wordings.flatMap((wording) => index.diseaseIndex[wording]))];
  return diseases.sort((a, b) => index.diseases[b][2] - index.diseases[a][2] || diseaseName(a).length - diseaseName(b).length);
}

function suggestedMirnas(text) {
  const typed = mirnaSpelling(text), starts = (key) => key.startsWith(typed) || key.startsWith(`mir-${typed}`);
  const mirnas = new Set(Object.keys(index.mirnaIndex).filter(starts).flatMap((key) => index.mirnaIndex[key]));
  mirnas.delete(IN_MIRBASE_ONLY);
  return [...mirnas].sort((a, b) => index.mirnas[b][3] - index.mirnas[a][3]);
}

// Whole names come first. Each is a link with what is known of it.
function suggestions(text) {
  if (!text.trim()) return [];
  const known = (count, what) => element("span", { className: "note" }, ` · ${count || "no"} known ${what}`);
  const ofDisease = (disease) => [diseaseLink(disease), known(index.diseases[disease][2], "miRNAs")];
  const ofMirna = (mirna) => [mirnaLink(mirna), known(index.mirnas[mirna][3], "diseases")];
  const diseases = [...new Set([...diseasesNamed(text), ...suggestedDiseases(text)])].slice(0, MOST_SUGGESTIONS).map(ofDisease);
  const whole = mirnasNamed(text).filter((mirna) => mirna !== IN_MIRBASE_ONLY);
  const mirnas = [...new Set([...whole, ...suggestedMirnas(text)])].slice(0, MOST_SUGGESTIONS).map(ofMirna);
  return (whole.length ? [...mirnas, ...diseases] : [...diseases, ...mirnas]).slice(0, MOST_SUGGESTIONS);
}
