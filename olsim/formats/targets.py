"""The formats that data and grammars can be written in, and what each leaves out."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from olsim.formats import latex, write, write_praat
from olsim.formats.assemble import constraints, examples
from olsim.formats.files import StrPath, new_file
from olsim.formats.trigraphs import readable
from olsim.ot.dataset import Dataset
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.strata import Stratified
from olsim.ot.grammars.weighted import Weighted
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.evidence import Evidence

DATA_WRITERS: dict[str, Callable[[Dataset], str]] = {
    "otsoft": write.otsoft,
    "csv": write.tableaux_csv,
    "pairs": write_praat.pair_distribution,
    "distributions": write_praat.distributions,
    "strings": write_praat.strings,
}
"""The formats that hold no grammar."""
COMPARATIVE = ("ercs", "comparative")
"""Those that hold winner-loser pairs."""
FORMATS = (*DATA_WRITERS, *COMPARATIVE, "apriori", "praat", "latex", "parquet")

_SUFFIXES = {
    ".txt": "otsoft",
    ".tsv": "otsoft",
    ".csv": "csv",
    ".OTGrammar": "praat",
    ".PairDistribution": "pairs",
    ".Distributions": "distributions",
    ".Strings": "strings",
    ".tex": "latex",
    ".parquet": "parquet",
}
_TABLES = ("otsoft", "csv", "ercs")
_OVERT_FORMS = ("distributions", "strings")


def format_of(output: StrPath, to: str | None) -> str:
    """The format that is named, or else the one that a file's suffix suggests."""
    if to is not None:
        if to.lower() not in FORMATS:
            raise OlsimError(unknown("format", to, FORMATS))
        return to.lower()
    for suffix, found in _SUFFIXES.items():
        if Path(output).suffix.lower() == suffix.lower():
            return found
    raise OlsimError(
        f"cannot tell a format from the name {output}; end it in {', '.join(_SUFFIXES)}, "
        "or give --to"
    )


def suited(to: str, dataset: Dataset) -> str:
    """Bare ERCs stay ERCs, where a format has a version for them."""
    return to if dataset.tableaux else {"csv": "ercs", "latex": "comparative"}.get(to, to)


def data_text(to: str, dataset: Dataset) -> str:
    tableaux = write.as_tableaux(dataset)
    if to not in _TABLES and not any(tableaux.observed):
        raise OlsimError("no winner is marked, so nothing is heard that could be written")
    return DATA_WRITERS[to](tableaux)


def grammar_text(to: str, dataset: Dataset, grammar: Grammar | None) -> str:
    """There is no grammar if the data are inconsistent."""
    if to == "praat":
        unranked = Stratified((dataset.con.all,))
        return write_praat.ot_grammar(write.as_tableaux(dataset), grammar or unranked)
    if to == "latex":
        return latex.violation_tableaux(write.as_tableaux(dataset), grammar)
    if grammar is None:
        raise OlsimError("the data are inconsistent, so there is no grammar; olsim rank shows why")
    return write.apriori(dataset, _ranking(to, grammar))


def comparative_text(to: str, evidence: Evidence, grammar: Grammar | None) -> str:
    if not evidence.contests:
        raise OlsimError("no winner is set against a loser, so there are no ERCs to write")
    ercs = [(evidence.name(row), evidence.erc(row)) for row in evidence.contests]
    if to == "ercs":
        return write.ercs_csv(evidence.con, ercs)
    hierarchy = _ranking(to, grammar) if grammar else (evidence.con.all,)
    return latex.comparative_tableau(evidence.dataset, ercs, hierarchy)


def _ranking(to: str, grammar: Grammar) -> Hierarchy:
    if isinstance(grammar, Weighted):
        raise OlsimError(f"'{to}' shows a ranking, and this grammar has weights; give --algorithm")
    return grammar.hierarchy


def save(text: str, output: StrPath, *, force: bool) -> None:
    with new_file(output, force=force) as path:
        path.write_text(text, encoding="utf-8", newline="")


def caveats(to: str, dataset: Dataset, grammar: Grammar | None) -> Iterator[str]:
    """What a format leaves out or changes, in sentences for the user."""
    con = dataset.con
    if to == "praat":
        yield from _praat_caveats(dataset, grammar)
    if to in _OVERT_FORMS:
        inputs = Counter(form for tableau in dataset.tableaux for form in tableau.parses)
        heard = dict.fromkeys(form for forms in dataset.observed for form in forms)
        if shared := examples(form for form in heard if inputs[form] > 1):
            yield f"This format has no inputs, so Praat will guess which one gave {shared}."
    if to in _TABLES and con.fixed:
        yield "This format has no place for the fixed rankings."
    if to in _TABLES and dataset.values:
        yield "This format has no place for the grammar's values."
    if to == "otsoft":
        if renamed := examples(name for name in write.otsoft_names(con) if name not in con.names):
            yield f"OTSoft tells faithfulness by a constraint's name, so it will see {renamed}."
    elif to in (*_TABLES, "praat"):
        drawn = [readable(name) for name in con.names] if to == "praat" else []
        if constraints(con.names, drawn).faithfulness != con.faithfulness:
            yield "The names do not show which constraints are faithfulness; read it with -f."


def _praat_caveats(dataset: Dataset, grammar: Grammar | None) -> Iterator[str]:
    data = write.as_tableaux(dataset).data()
    if any(len(datum.readings) > 1 for datum in data):
        yield "Praat keeps the overt forms in a second file; write it with -o NAME.Distributions."
    elif data:
        yield "Praat keeps the winners in a second file; write it with -o NAME.PairDistribution."
    if grammar and (grammar.noise or grammar.probabilistic):
        yield f"The file does not hold the evaluation noise; in Praat, give {grammar.noise:g}."
    if any(tableau.violations.dtype.kind == "f" for tableau in dataset.tableaux):
        yield "Praat counts whole violations, so fractions were replaced by their order."
