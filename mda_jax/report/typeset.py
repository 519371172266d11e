"""A table of text as LaTeX or Markdown, in which names stay text."""

import re
from collections.abc import Sequence

from mda_jax.report.text import TextTable

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi mathit{o} pi rho varsigma sigma tau
upsilon phi chi psi omega""".split()  # noqa: SIM905
_GREEK_CAPITALS = dict(zip("ΓΔΘΛΞΠΣΦΨΩ", "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega".split(), strict=True))  # noqa: SIM905
_LATEX = str.maketrans(
    {char: f"\\{char}" for char in "&%$#_{}"}
    | {chr(0x3B1 + at): f"$\\{name}$" for at, name in enumerate(_GREEK)}
    | {char: f"$\\{name}$" for char, name in _GREEK_CAPITALS.items()}
    | {char: f"{{{char}}}" for char in "[]*"}  # After the end of a row, they would be read as its options.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        "\n": " ",
    }
)


def _is_numeric(table: TextTable) -> list[bool]:
    columns = range(len(table.header))
    return [all(re.fullmatch(r"([-+<±.,\d ]|to)*", row[at]) for row in table.rows) for at in columns]


def latex(table: TextTable) -> str:
    def line(cells: Sequence[str]) -> str:
        return " & ".join(re.sub(r"(?<!\S)-(?=\d)", "$-$", cell.translate(_LATEX)) for cell in cells) + r" \\"

    caption = f"{table.title}. {table.caption}".strip().translate(_LATEX)
    alignment = "".join("r" if numeric else "l" for numeric in _is_numeric(table))
    return "\n".join(
        [
            r"% Needs \usepackage{booktabs}",
            r"\begin{table}",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{caption}}}\smallskip",
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\toprule",
            line(table.header),
            r"\midrule",
            *map(line, table.rows),
            r"\bottomrule",
            r"\end{tabular}",
            "\\end{table}\n",
        ]
    )


def markdown(table: TextTable) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", text).replace("\n", " ")

    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(escaped, cells))} |"

    rule = "".join("|--:" if numeric else "|---" for numeric in _is_numeric(table)) + "|"
    caption = escaped(f"{table.title}. {table.caption}".strip())
    return "\n".join([line(table.header), rule, *map(line, table.rows), "", caption, ""])
