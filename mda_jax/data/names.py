"""How names are compared: the same entity, the same miRNA, the same disease wording."""

import re
import unicodedata
from functools import cache, lru_cache

_CONTROLS = [code for code in (*range(32), *range(127, 160)) if not chr(code).isspace()]
_INVISIBLE = dict.fromkeys([*map(ord, "\u200b\u200c\u200d\u2060\ufeff\ufffe\uffff\u00ad"), *_CONTROLS])
_PLAIN_MARKS = _INVISIBLE | dict.fromkeys(range(0x2010, 0x2016), "-") | {0x2212: "-", 0x2018: "'", 0x2019: "'"}
_DASHES = _PLAIN_MARKS | dict.fromkeys(map(ord, "._"), "-")  # R turns dashes into dots.

_MIRNA = re.compile(
    r"(?:(?P<species>(?!mir|let)[a-z]{3,4})[- ])?(?:pre-)?(?P<kind>mirlet|microrna|mirna|mir|let)[- ]?"
    r"(?P<number>\d+)(?P<letters>[a-z]{0,2})(?:-?(?P<locus>\d+)(?![\dp]))?(?P<arm>-[35]p|\*)?"
    r"(?:(?:-[xs])?-st)?"  # Affymetrix's probe sets end in _st.
)
_IN_A_SENTENCE = re.compile(r"\b(?:mi(?:R|r|RNA|croRNA)|Mi(?:R|RNA|croRNA)|[lL]et)-?\d+[a-z]?\b")
_ACCESSION = re.compile(r"(?:(?:mature|star),)?(mi(?:mat)?\d{7})")  # TCGA writes mature,MIMAT0000076.
# Its numbers are of families, not miRBase's: Hsa-Mir-17-P2b is hsa-mir-18b. The capitals tell them apart.
MIRGENEDB_ID = re.compile(r"(?P<gene>Hsa-(?:Mir|Let)-\d+(?:-(?:P\w+?|v\d|as|o\d+))*)(?:_(?P<arm>[35]p)\*?|_pre)?")
_ABBREVIATION = re.compile(r"\(([A-Z][A-Za-z]?[A-Z0-9-]+)\)")
# Patterns and replacements that bring a word's forms together; the page's script reads them too.
WORD_RULES = (
    (r"(?<=..)ies$", "y"),
    (r"(?<=..[^siu])s$", ""),
    # As in leukaemia, paediatric, oesophageal, diarrhoea, coeliac and foetal.
    (r"ae(?=m|diat|sthe|col|cal|cum)|(?<![a-z])oe(?=[sd])|(?<=rrh|.pn)oe(?=a)|(?<=^[cf])oe(?=li|t)", "e"),
    (r"^(cancer|tumou?r)$", "neoplasm"),
)
FILLERS = frozenset({"of", "the"})


def tidy(name: str) -> str:
    """A name as it is shown: trimmed, with single plain spaces."""
    return " ".join(name.translate(_INVISIBLE).split())


def name_key(name: str) -> str:
    """The key under which spellings that differ in case, spacing or typography are one entity."""
    return "".join(unicodedata.normalize("NFKC", name).translate(_PLAIN_MARKS).casefold().split())


def _parse_mirna(name: str) -> re.Match[str] | None:
    return _MIRNA.fullmatch(tidy(name).translate(_DASHES).lower())


def looks_like_mirna(name: str) -> bool:
    """Whether a name is a miRNA's name, gene symbol, miRBase accession or MirGeneDB ID."""
    return bool(
        _parse_mirna(name.split("/")[0]) or _ACCESSION.fullmatch(name_key(name)) or MIRGENEDB_ID.fullmatch(name)
    )


def standard_mirna_name(name: str, *, parts: tuple[str, ...] = ("letters", "locus", "arm")) -> str:
    """miRBase's spelling in lower case, human unless said: `MIR29B1` is `hsa-mir-29b-1`.

    `parts` are the optional parts to keep. Any other kind of name gets its `name_key`.
    """
    match = _parse_mirna(name)
    if match is None:
        accession = _ACCESSION.fullmatch(name_key(name))
        return accession[1] if accession else name_key(name)
    kind = "let" if match["kind"].endswith("let") else "mir"
    optional = {
        "letters": match["letters"],
        "locus": f"-{match['locus']}" if match["locus"] else "",
        "arm": match["arm"] or "",
    }
    return f"{match['species'] or 'hsa'}-{kind}-{match['number']}" + "".join(optional[part] for part in parts)


def mirna_stem(name: str) -> str:
    """A miRNA's name without its locus and arm: `miR-29b-1-5p` is `hsa-mir-29b`."""
    return standard_mirna_name(name, parts=("letters",))


def is_human_mirna(name: str) -> bool:
    """Whether a name claims to be a human miRNA's. One with no species is taken to."""
    return standard_mirna_name(name).startswith("hsa-")


def listed_mirnas(name: str) -> list[str]:
    """The names in a shorthand list such as `miR-192-5p/215-5p`, `miR-34b/c` or `miR-142-3p/5p`."""
    names = [part.strip() for part in name.split("/")]
    kind, number, letters = re.match(r"(\D*)(\d*)([a-z]*)", names[0]).groups()  # type: ignore[union-attr]
    for at, part in enumerate(names[1:], start=1):
        if re.fullmatch(r"-?[35]p", part):
            names[at] = f"{kind}{number}{letters}-{part[-2:]}"
        elif part[:1].isdigit():
            names[at] = kind + part
        elif re.fullmatch(r"[a-z](-[35]p)?", part):
            names[at] = kind + number + part
    return names


def mirnas_in(sentence: str) -> set[str]:
    """The stems of the miRNAs that a sentence names."""
    return set(map(mirna_stem, _IN_A_SENTENCE.findall(sentence)))


def mirna_number(name: str) -> int:
    """The number in a miRNA's name, which rises with its date of discovery; 0 for other names."""
    match = _parse_mirna(name)
    return int(match["number"]) if match else 0


@cache
def _root_word(word: str) -> str:
    for pattern, replacement in WORD_RULES:
        word = re.sub(pattern, replacement, word)
    return word


def _unless_redundant(abbreviation: re.Match[str]) -> str:
    """Drop the brackets of "hepatocellular carcinoma (HCC)", but not of "lung cancer (NSCLC)"."""
    letters = ".*?".join(abbreviation[1].replace("-", "")[:8])
    return (
        " "
        if re.match(letters, abbreviation.string[: min(abbreviation.start(), 80)], re.IGNORECASE)
        else abbreviation[0]
    )


@lru_cache(maxsize=1 << 16)
def disease_words(name: str) -> tuple[str, ...]:
    """A disease's wording without word order, plurals, possessives or cancer/tumor/neoplasm."""
    text = _ABBREVIATION.sub(_unless_redundant, name).lower().replace("[unspecific]", " ")
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", text.translate(_PLAIN_MARKS))
        text = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    words = re.findall(r"[^\W_]+", text.replace("'s", ""))
    return tuple(sorted(_root_word(word) for word in words if word not in FILLERS))
