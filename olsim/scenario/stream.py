"""A scenario's corpus: packed into its document, and matched with its data."""

import unicodedata
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from olsim.formats.stream import MAX_TOKENS, heading_of, read_tokens
from olsim.ot.data import Datum
from olsim.ot.errors import OlsimError, TooLargeError, unknown
from olsim.scenario.condition import TokenStream
from olsim.scenario.forms import FormIndex, Named, output_of
from olsim.scenario.languages import Languages
from olsim.scenario.section import Count, Section

_NUMBER = "<i4"
_TIME = "<f8"
_READINGS_LISTED = 4


class _Packed(msgspec.Struct, forbid_unknown_fields=True):
    """What stands in a document for a stream. Its long columns are compressed arrays."""

    source: str
    lines: list[tuple[str, int]]
    """The distinct tokens, each with the line on which it first stands."""
    column: str
    speakers: list[str]
    tokens: str
    said_by: str
    times: str


def pack(source: object, notes: list[str]) -> dict[str, Any]:
    """Read a corpus, into a table that a log can hold. What is assumed is added to `notes`."""
    read = read_tokens(source, notes)
    packed = _Packed(
        read.source,
        list(read.lines.items()),
        read.column or "token",
        read.speakers,
        tokens=_compressed(read.tokens, _NUMBER),
        said_by=_compressed(read.said_by, _NUMBER),
        times=_compressed(read.times, _TIME),
    )
    return msgspec.structs.asdict(packed)


def read_stream(
    top: Section, known: list[Datum], languages: Languages, number: Callable[[Datum], int]
) -> TokenStream:
    """The stream of a scenario whose speakers would say `known`. `number` numbers the data."""
    packed: _Packed = top.get("stream", _Packed)
    with top.at("stream"):
        tokens = _expanded(packed.tokens, _NUMBER)
        speakers = _expanded(packed.said_by, _NUMBER)
        times = _expanded(packed.times, _TIME)
        if not len(speakers):
            speakers = np.zeros(len(tokens), np.int8)
        meanings = _Meanings(known, languages).of(packed)
        lengths = np.array([len(data) for data in meanings], np.int32)
        data = np.array([number(datum) for data in meanings for datum in data], np.int32)
        if (lengths == 1).all():
            data = data[tokens]
        else:
            repeats = lengths[tokens]
            data = _spelled_out(data, lengths, tokens)
            speakers = speakers.repeat(repeats)
            times = times.repeat(repeats) if len(times) else times
    names = tuple(packed.speakers) or ("stream",)
    window = top.get("window", Count, None)
    return TokenStream(data, speakers, names, times if len(times) else None, window)


def _spelled_out(
    data: NDArray[np.int32], lengths: NDArray[np.int32], tokens: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Put for each token the run of data that it stands for."""
    repeats = lengths[tokens]
    total = int(repeats.sum())
    if not total:
        raise OlsimError("it has no tokens")
    if total > MAX_TOKENS:
        raise TooLargeError(f"it has over {MAX_TOKENS:,} tokens, which is the limit")
    starts = (lengths.cumsum(dtype=np.int32) - lengths)[tokens]
    places = (starts - (repeats.cumsum(dtype=np.int32) - repeats)).repeat(repeats)
    spelled: NDArray[np.int32] = data[places + np.arange(total, dtype=np.int32)]
    return spelled


class _Meanings:
    """What tokens stand for: one datum each, or several if a line has several words."""

    def __init__(self, known: list[Datum], languages: Languages) -> None:
        self._known = known
        self._languages = languages
        index = FormIndex(known)
        self._labels = _normalised(index.by_label)
        self._inputs = _normalised(index.by_input)
        self._outputs = _normalised(index.by_output)

    def of(self, packed: _Packed) -> list[list[Datum]]:
        tokens = [_normal(token) for token, _ in packed.lines]
        tables = self._tables(packed.column, tokens)
        meanings: list[list[Datum]] = []
        for token, (_, line) in zip(tokens, packed.lines, strict=True):
            try:
                meanings.append(self._meaning(token, tables, first=not meanings))
            except OlsimError as error:
                raise OlsimError(f"{packed.source}, line {line}: {error}") from None
        return meanings

    def _tables(self, column: str, tokens: list[str]) -> list[Named]:
        """Where to look, in order. A corpus is all inputs or all outputs, if that will do."""
        if column != "token":
            return [self._labels, self._inputs if column == "input" else self._outputs]
        words = {word for token in tokens for word in token.split()}

        def fitting(table: Named) -> int:
            return sum(len(table.get(name, ())) == 1 for name in {*tokens, *words})

        return [self._labels, *sorted([self._inputs, self._outputs], key=fitting, reverse=True)]

    def _meaning(self, token: str, tables: list[Named], *, first: bool) -> list[Datum]:
        if datum := self._find(token, tables):
            return [datum]
        if first and heading_of(token):
            return []
        words = token.replace(",", " ").replace(";", " ").split()
        found = [self._find(word, tables) for word in words]
        if any(found) and all(found):
            return [datum for datum in found if datum]
        lacking = words[found.index(None)] if any(found) and "→" not in token else token
        raise OlsimError(unknown("token", lacking, [name for table in tables for name in table]))

    def _find(self, token: str, tables: list[Named]) -> Datum | None:
        options = [table[token] for table in tables if token in table]
        if not options and token in self._unlisted:
            options = [self._unlisted[token]]
        for data in options:
            if len(data) == 1:
                return data[0]
        if options:
            labels = " or ".join(f"'{datum.label}'" for datum in options[0][:_READINGS_LISTED])
            raise OlsimError(
                f"'{token}' could be {labels}; write it in full, or give the table an 'input' "
                "and an 'output' column"
            )
        return None

    @cached_property
    def _unlisted(self) -> Named:
        """Pairs of an input and any of its outputs, and the outputs of tableaux with no winner."""
        named: Named = {}
        pairs = not any(datum.word or datum.label == datum.output for datum in self._known)
        decided = {mapping.tableau for datum in self._known for mapping in datum.mappings}
        for tableau in self._languages.universe.tableaux if pairs else ():
            for form in tableau.parses:
                datum = Datum.of(tableau, form)
                named[datum.label] = named[f"{tableau.input} → {form}"] = [datum]
                if tableau not in decided:
                    named.setdefault(form, []).append(datum)
        return _normalised(named | {f"{d.input} → {output_of(d)}": [d] for d in self._known})


def _normal(text: str) -> str:
    """So that an accent may be typed in either way, and an arrow as "->"."""
    return unicodedata.normalize("NFC", text).replace("->", "→")


def _normalised(named: Named) -> Named:
    return {_normal(name): data for name, data in named.items()}


def _compressed(column: ArrayLike, kind: str) -> str:
    return b64encode(zlib.compress(np.asarray(column, kind).data, level=1)).decode()


def _expanded(text: str, kind: str) -> NDArray[Any]:
    try:
        return np.frombuffer(zlib.decompress(b64decode(text)), kind)
    except (ValueError, zlib.error):
        raise OlsimError("give the name of a file, or a list of tokens") from None
