// The tables that Python made, each unpacked when it is first needed.
let index;
const unpacked = new Map();

function unpack(name, as) {
  if (!unpacked.has(name)) {
    const text = atob($(`blob-${name}`).textContent), bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    unpacked.set(name, new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")))[as]());
  }
  return unpacked.get(name);
}
const chunkOf = (kind, number, as) => unpack(kind + Math.floor(number / index.chunk), as);
const entry = async (kind, number) => (await chunkOf(kind, number, "json"))[number % index.chunk];

// For each miRNA its place in a disease's list, from 0; or minus its status if it is not offered.
async function placesIn(disease) {
  const bytes = new Uint8Array(await chunkOf("places", disease, "arrayBuffer")), start = (disease % index.chunk) * index.mirnas.length;
  return index.usualPlaces.map((usual, at) => usual + (((bytes[bytes.length / 2 + start + at] << 24) >> 16) | bytes[start + at]));
}

// For each disease, what one miRNA adds to its log-odds in a panel.
async function panelEvidence(mirna) {
  return new Int8Array(await chunkOf("panel", mirna, "arrayBuffer"), (mirna % index.chunk) * index.ownDiseases, index.ownDiseases);
}
