"""Finding the data that a user names, and the slips that noise makes of them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from olsim.ot.data import Datum, Word
from olsim.ot.errors import OlsimError, unknown
from olsim.ot.readings import BareErc
from olsim.ot.systems.segments.symbols import EMPTY
from olsim.scenario.languages import Languages

Named = dict[str, list[Datum]]


class FormIndex:
    """Finds data by label, or else by input (for a word, its morphemes), or else by output."""

    def __init__(self, data: Iterable[Datum]) -> None:
        self.by_label: Named = {}
        self.by_input: Named = {}
        self.by_output: Named = {}
        for datum in data:
            if datum.label in self.by_label:
                continue
            self.by_label[datum.label] = [datum]
            input = datum.input if datum.word else datum.readings[0].input
            self.by_input.setdefault(str(input), []).append(datum)
            if datum.output is not None:
                self.by_output.setdefault(output_of(datum), []).append(datum)
        self.names = self.by_output | self.by_input | self.by_label

    def find(self, name: str) -> list[Datum]:
        data = self.names.get(name) or self.names.get(name.replace("->", "→"))
        if not data:
            raise OlsimError(unknown("form", name, self.names))
        return data


def output_of(datum: Datum) -> str:
    """As a user would write it: a word with its own morphemes' letters, and an ERC as its label."""
    if datum.word:
        return datum.word.spelled
    return datum.label if datum.output is None else datum.output


def slips(datum: Datum, languages: Languages) -> Iterator[Datum]:
    """What a noisy speaker may say instead: any other candidate, or an ERC's reverse."""
    reading = datum.readings[0]
    if isinstance(reading, BareErc):
        yield Datum.of_erc(reading.reverse())
        return
    segments = languages.universe.segments
    if datum.word and segments:
        from olsim.scenario.paradigm import slips_of

        yield from slips_of(datum.word, segments)
        return
    system = languages.universe.system
    if datum.word and system:
        shape = datum.word.shape
        for output in map(tuple, system.outputs(shape, datum.word.output).tolist()):
            if output != datum.word.output:
                spelled = system.spelling.word(shape, output)
                yield languages.spoken(Word.of(datum.word.morphemes, output, spelled))
        return
    for form in reading.tableau.parses:
        if form == datum.output:
            continue
        if datum.label != datum.output:
            yield Datum.of(reading.tableau, form)
        elif form != EMPTY:
            with suppress(OlsimError):  # listed tableaux need not have every form as an input
                yield languages.universe.gen.own_input(form)
