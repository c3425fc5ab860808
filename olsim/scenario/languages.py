"""The languages that a scenario's speakers can have, and the data that each gives."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from olsim import formats
from olsim.ot.bits import each, lowest
from olsim.ot.data import Datum, Word
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.hierarchy import Hierarchy
from olsim.ot.ranking.typology import Language, typology
from olsim.ot.readings import BareErc
from olsim.ot.universe import Universe, Winners
from olsim.scenario.section import Section
from olsim.scenario.universe import Counted, read_ercs, read_observed
from olsim.scenario.words import listed_words, overt_forms, read_words

if TYPE_CHECKING:
    from olsim.ot.paradigm_table import Cell
    from olsim.ot.systems.system import System

Says = Literal["mappings", "phonotactics", "words"]


class Corpus(NamedTuple):
    data: Counted
    target: Winners | None = None
    """The whole mapping that gave the data, if one did."""
    mappings: Sequence[tuple[Datum, float]] = ()
    """If the data are bare outputs, what they were made from."""


class Languages:
    def __init__(self, top: Section, universe: Universe) -> None:
        self.top = top
        self.universe = universe
        self._corpora: dict[object, Corpus] = {}

    @cached_property
    def typology(self) -> list[Language]:
        if not self.universe.tableaux:
            raise self.top.error(self.universe.gen.unlisted)
        return typology(self.universe)

    def names(self) -> list[str]:
        """Those of the scenario's own table of languages, or else the typology's numbers."""
        if "languages" in self.top:
            return list(self.top.section("languages").table)
        return [str(number + 1) for number in range(len(self.typology))]

    def corpus(self, owner: Section, says: Says | None, *, lexical: bool, weighted: bool) -> Corpus:
        """The data for the target or language that `owner` names, or else the listed data.

        If it is `weighted`, a target's inputs are as frequent as they are in the listed data.
        """
        if "target" in owner and "language" in owner:
            raise owner.error("give either 'target' or 'language', not both", "language")
        target = owner.get("target", str, None)
        language = owner.get("language", str | int, None)
        if says is None and (lexical or self.has_words):
            says = "words"
        elif says is None and "overt" in self.top and (target, language) != (None, None):
            says = "phonotactics"
        if lexical and self.cells:
            from olsim.scenario.paradigm import require_reachable

            with self.top.at("paradigm"):
                require_reachable(self._paradigm, self.universe)
        key = target, language, says, weighted
        if key not in self._corpora:
            place: str | None
            if target is not None:
                place = "target"
                with owner.at(place):
                    corpus = self._of_ranking(self.universe.con.parse_hierarchy(target), says)
            elif language is not None:
                place = "language"
                with owner.at(place):
                    corpus = self._of_language(str(language), says)
            else:
                place = None
                with owner.at():
                    corpus = Corpus(self.listed)
            if place and weighted:
                corpus = corpus._replace(data=self._weighted(corpus.data))
            with owner.at(place):
                self._corpora[key] = self._recast(corpus, says)
        return self._corpora[key]

    @cached_property
    def listed(self) -> Counted:
        """The data that the scenario spells out."""
        top = self.top
        data = read_ercs(top, self.universe.con) + read_observed(top, self.universe)
        with top.at("overt"):
            data += self._own_inputs(overt_forms(top))
        if "words" in top:
            given = listed_words(top)
            with top.at("words"):
                data += [(self.spoken(word), 1.0) for word in read_words(given, self._system)]
        if "paradigm" in top:
            with top.at("paradigm"):
                data += [(self.spoken(word), 1.0) for word in self._paradigm]
        return data

    @property
    def has_words(self) -> bool:
        return "words" in self.top or "paradigm" in self.top

    @cached_property
    def cells(self) -> "list[Cell]":
        """Those of the scenario's paradigm, gaps included."""
        if "paradigm" not in self.top:
            return []
        with self.top.at("paradigm"):
            return formats.read_paradigm(self.top.table["paradigm"]).cells()

    @property
    def gaps(self) -> list[tuple[str, ...]]:
        """The morphemes of each empty cell."""
        return [cell.morphemes for cell in self.cells if cell.allomorphs is None]

    @cached_property
    def _paradigm(self) -> list[Word]:
        from olsim.scenario.paradigm import words_of_cells

        assert self.universe.segments, "a scenario with a paradigm has segments"
        return words_of_cells(self.cells, self.universe.segments)

    def _own_inputs(self, forms: Mapping[str, float]) -> Counted:
        """Bare overt forms, each taken as its own input. Two spellings of one are one."""
        data: dict[str, Datum] = {}
        counts: dict[str, float] = {}
        for form, count in forms.items():
            datum = self.universe.gen.own_input(form)
            data.setdefault(datum.label, datum)
            counts[datum.label] = counts.get(datum.label, 0) + count
        return [(data[label], count) for label, count in counts.items()]

    def spoken(self, word: Word) -> Datum:
        if self.universe.segments:
            from olsim.scenario.paradigm import hear

            return hear(word, self.universe.segments)
        identity = self._system.mapping(word.shape, word.output, word.output)
        assert identity, "a word's output is one of Gen's"
        return Datum.of_word(word, identity)

    @property
    def _system(self) -> "System":
        if self.universe.segments:
            raise OlsimError("a system with segments takes its words from a 'paradigm'")
        if self.universe.system is None:
            raise OlsimError("words need a [system] that declares their features and morphemes")
        return self.universe.system

    def _of_language(self, name: str, says: Says | None) -> Corpus:
        names = self.names()
        name = name if name in names else name.removeprefix("L")
        if name not in names and "languages" not in self.top:
            raise OlsimError(f"the typology's languages are numbered from 1 to {len(names)}")
        if name not in names:
            raise OlsimError(unknown("language", name, names))
        if "languages" not in self.top:
            return self._of_winners(self.typology[int(name) - 1].winners, says)
        mapping = self.top.section("languages").get(name, dict[str, str])
        try:
            data = [(self.universe.gen.hear(input, form), 1.0) for input, form in mapping.items()]
        except OlsimError as error:
            raise OlsimError(f"language {name}: {error}") from None
        return Corpus(data)

    def _of_ranking(self, ranking: Hierarchy, says: Says | None) -> Corpus:
        con = self.universe.con
        if "system" in self.top and not self.universe.tableaux:
            raise OlsimError(self.universe.gen.unlisted)
        winners = self.universe.winners(ranking)
        for erc in con.fixed:
            if not erc.holds(ranking):
                raise OlsimError(f"it must respect the fixed ranking {con.show_erc(erc)}")
        for tableau, best in zip(self.universe.tableaux, winners, strict=True):
            if rivals := best & ~tableau.twins(lowest(best)):
                names = [tableau.candidates[lowest(x)] for x in (best, rivals)]
                raise OlsimError(
                    f"it does not decide between {names[0]} and {names[1]} for {tableau.label}; "
                    "rank more of the constraints"
                )
        ercs = [(_oriented(datum, ranking), 1.0) for datum, _ in read_ercs(self.top, con)]
        corpus = self._of_winners(winners, says)
        return corpus._replace(data=ercs + corpus.data)

    def _of_winners(self, winners: Winners, says: Says | None) -> Corpus:
        if says == "words":
            return Corpus([(self.spoken(w), 1.0) for w in self._system.paradigm(winners)], winners)
        data = [
            (Datum.of(tableau, form), 1.0)
            for tableau, best in zip(self.universe.tableaux, winners, strict=True)
            for form in dict.fromkeys(tableau.overt[candidate] for candidate in each(best))
        ]
        return Corpus(data, winners)

    def _weighted(self, data: Counted) -> Counted:
        """An input's frequency is shared among its outputs. One with none listed counts as 1."""
        listed: dict[str | None, float] = defaultdict(float)
        for datum, frequency in read_observed(self.top, self.universe):
            listed[datum.input] += frequency
        outputs = Counter(datum.input for datum, _ in data)
        return [
            (
                datum,
                listed[datum.input] / outputs[datum.input] if listed[datum.input] else frequency,
            )
            for datum, frequency in data
        ]

    def _recast(self, corpus: Corpus, says: Says | None) -> Corpus:
        data = corpus.data
        if says == "words" and not any(datum.word for datum, _ in data) and self._system:
            raise OlsimError(
                "there are no words to learn; give 'words', a 'target' or a 'language'"
            )
        if says != "phonotactics":
            return corpus
        # A target's ERCs come first, and are heard as they are.
        ercs = [entry for entry in data if corpus.target is not None and entry[0].output is None]
        data = data[len(ercs) :]
        forms: dict[str, float] = {}
        for datum, frequency in data:
            if datum.output is None:
                raise OlsimError("bare ERCs have no outputs to take as inputs")
            forms[datum.output] = forms.get(datum.output, 0) + frequency
        return Corpus(ercs + self._own_inputs(forms), corpus.target, mappings=data)


def _oriented(datum: Datum, ranking: Hierarchy) -> Datum:
    """A bare ERC, or its reverse: whichever the ranking makes true."""
    if any(not reading.rivals(ranking, pooled=False) for reading in datum.readings):
        return datum
    first = datum.readings[0]
    assert isinstance(first, BareErc)
    reverse = first.reverse()
    if reverse.rivals(ranking, pooled=False):
        raise OlsimError(f"it does not decide the ERC {datum.label}; rank more of the constraints")
    return Datum.of_erc(reverse)
