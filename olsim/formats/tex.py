"""Users' text in LaTeX, and a document around it that both pdfLaTeX and XeLaTeX accept."""

import unicodedata
from collections.abc import Iterable

_ESCAPES = str.maketrans(
    {c: rf"\{c}" for c in "#$%&_{}"}
    | {c: f"{c}{{}}" for c in "-,<>!?"}  # so that no two of these make a ligature
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
    }
)

# pdfLaTeX has no Unicode fonts. It gets IPA from tipa, and the usual symbols from math.
_TIPA = """
    ɑscripta ɐturna ɒturnscripta ɓhtb ʙscb βbeta ɔopeno ɕctc ɖrtaild ɗhtd ʤdyoghlig əschwa ɘreve
    ɚrhookschwa ɛepsilon ɜrevepsilon ɝrhookrevepsilon ɞcloserevepsilon ɡscriptg ɠhtg ɢscg ʛhtscg
    ɣgamma ɤramshorns ħcrh ɦhth ɧhtheng ɥturnh ʜsch ɨbari ɪsci ʝctj ɟbardotlessj ʄhtbardotlessj
    ɫltilde ɬbeltl ɭrtaill ɮlyoghlig ʟscl ɱltailm ɯturnm ɰturnmrleg ɲltailn ɳrtailn ɴscn ɵbaro
    ɶscoelig ɸphi ɾfishhookr ɹturnr ɻturnrrtail ɺturnlonglegr ɽrtailr ʀscr ʁinvscr ʂrtails ʃesh
    ʈrtailt ʧteshlig ʦtslig ʣdzlig θtheta ʉbaru ʊupsilon ʋscriptv ʌturnv ʍturnw χchi ʎturny ʏscy
    ʐrtailz ʑctz ʒyogh ʔglotstop ʕrevglotstop ʡbarglotstop ʢbarrevglotstop ʘbullseye ǀpipe
    ǁdoublepipe ǂdoublebarpipe ˈprimstress ˌsecstress ːlengthmark ˑhalflength ˞rhoticity
"""
_MATH = """
    αalpha γgamma δdelta εvarepsilon ιiota λlambda μmu πpi σsigma τtau φvarphi ϕphi ωomega ΔDelta
    ΣSigma ΦPhi ΩOmega ∅emptyset ≫gg ≪ll ≻succ ↔leftrightarrow ⇒Rightarrow ∗ast ≠neq ≤leq ≥geq
    √surd
"""
_ACCENTS = {
    "\u0300": "`",
    "\u0301": "'",
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "=",
    "\u0306": "u",
    "\u0308": '"',
    "\u030a": "r",
    "\u030c": "v",
    "\u0323": "d",
    "\u0324": "textsubumlaut",
    "\u0325": "textsubring",
    "\u0329": "textsyllabic",
    "\u032a": "textsubbridge",
    "\u032f": "textsubarch",
    "\u0330": "textsubtilde",
}
_GLYPHS = (
    {word[0]: rf"\text{word[1:]}{{}}" for word in _TIPA.split()}
    | {word[0]: rf"\ensuremath{{\{word[1:]}}}" for word in _MATH.split()}
    | {mark: rf"\llap{{\makebox[.5em]{{\{accent}{{}}}}}}" for mark, accent in _ACCENTS.items()}
    | {"\u0361": r"\makebox[0pt]{\raisebox{1.2ex}{\ensuremath{\frown}}}"}
    | {"ʼ": "'", "ǃ": "!", "−": "--"}
)

_PREAMBLE = r"""\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{iftex,graphicx,pifont}
\usepackage[table]{xcolor}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
  \usepackage[safe]{tipa}
  \newcommand\provideglyph[3]{%
    \ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi}
GLYPHS\else
  \usepackage{fontspec}
  \IfFontExistsTF{Charis SIL}{\setmainfont{Charis SIL}}{%
    \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{%
      \IfFontExistsTF{Times New Roman}{\setmainfont{Times New Roman}}{}}}
\fi
\renewcommand\arraystretch{1.25}
\newcommand\fitted[1]{\par\bigskip\noindent
  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}\par}
\begin{document}
"""


def escape(text: str) -> str:
    """Text that prints as it is, whatever it holds."""
    printable = "".join(c if c.isprintable() else " " for c in unicodedata.normalize("NFC", text))
    return " ".join(printable.split()).translate(_ESCAPES)


def document(blocks: Iterable[str]) -> str:
    body = "\n\n".join(blocks)
    glyphs = "".join(
        rf"  \provideglyph{{{c}}}{{{ord(c):04X}}}{{{_glyph(c)}}}" + "\n"
        for c in sorted(set(body))
        if not c.isascii()
    )
    return f"{_PREAMBLE.replace('GLYPHS', glyphs)}\n{body}\n\n\\end{{document}}\n"


def _glyph(character: str) -> str:
    """How pdfLaTeX is to draw a character. One that it cannot draw shows as its code."""
    if character.isascii():
        return escape(character)
    if character in _GLYPHS:
        return _GLYPHS[character]
    if (parts := unicodedata.normalize("NFKD", character)) == character:
        return rf"\texttt{{[U+{ord(character):04X}]}}"
    kind = unicodedata.decomposition(character).split(" ")[0]
    command = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}.get(kind, "")
    return f"{command}{{{''.join(map(_glyph, parts))}}}"
