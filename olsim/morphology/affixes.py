"""Guessing what each column of a paradigm adds to its stems.

A guess gives each column a typical prefix and suffix. Its cost is how far the words stray from
it: each word's affixes from the typical ones, and each stem's allomorphs from one another.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from olsim.ot.systems.segments.inventory import Segments

Distance = Callable[[Segments, Segments], float]

LONGEST_AFFIX = 12
_WORDS_SAMPLED = 80
_FEWEST_ROWS = 6
_FEW_COLUMNS = 5
_CENTRES = 3
"""Of a word's likeliest stems, how many are tried as the one that the others stray from."""
_STRAY = 2
"""How many segments longer or shorter than the typical affix one of its allomorphs may be."""
_SPANS_KEPT = 6
_STEM_SEGMENT = 0.1
"""The cost of a stem's segment: enough to move into the affixes what all stems end in."""
_AFFIX_SEGMENT = 0.05
_TIE = 0.001


class Form(NamedTuple):
    segments: Segments
    hyphens: tuple[int, ...]
    """The points at which the user has cut it."""


class Column(NamedTuple):
    prefixes: int | None
    suffixes: int | None
    """How many its template has. Under a plain name there may be one on either side, or not."""


class Affixes(NamedTuple):
    prefix: Segments = ()
    suffix: Segments = ()


class Span(NamedTuple):
    """Where in a word its stem lies."""

    start: int
    end: int


Row = tuple[Form | None, ...]
Guess = tuple[Affixes, ...]


class AffixFinder:
    def __init__(self, columns: Sequence[Column], rows: Sequence[Row], distance: Distance) -> None:
        self._columns = columns
        self._distance = distance
        self._rows = rows
        full = sorted(rows, key=lambda row: row.count(None))
        telling = [row for row in full if sum(map(bool, row)) > 1] or full
        step = ceil(len(telling) / max(_WORDS_SAMPLED // len(columns), _FEWEST_ROWS))
        self._sample = telling[::step]
        self._costs: dict[Guess, float] = {}
        self.spans = cache(self._spans)
        self._commonest = cache(self._commonest_edges)

    def guesses(self) -> list[tuple[float, Guess]]:
        """Those met on the way down from the rows' common stems and from none, cheapest first."""
        starts = [self._around_common_stems()]
        if len(self._columns) <= _FEW_COLUMNS:
            starts.append((Affixes(),) * len(self._columns))
        for guess in starts:
            while True:
                better = min(self._neighbours(guess), key=self._cost, default=guess)
                if self._cost(better) >= self._cost(guess):
                    break
                guess = better
        return sorted((cost, guess) for guess, cost in self._costs.items())

    def cut(self, row: Row, guess: Guess, steadiness: float = 1) -> tuple[float, list[Span | None]]:
        """A row's cheapest stems, with their cost.

        `steadiness` is how much more a change costs in a stem than in an affix. On a tie, the
        stem gets the segment.
        """
        choices = [
            [
                (cost - _TIE * (span.end - span.start), form.segments[span.start : span.end], span)
                for cost, span in self.spans(form, column, guess[column])
            ]
            for column, form in enumerate(row)
            if form
        ]
        distance = self._distance
        best = None
        for centre in dict.fromkeys(
            stem for options in choices[:_FEW_COLUMNS] for _, stem, _ in options[:_CENTRES]
        ):
            picks = [
                min(
                    [
                        (cost + steadiness * distance(centre, stem), span)
                        for cost, stem, span in options
                    ]
                )
                for options in choices
            ]
            total = _STEM_SEGMENT * len(centre) + sum(cost for cost, _ in picks)
            if best is None or total < best[0]:
                best = total, picks
        assert best is not None  # a row has a word
        spans = (span for _, span in best[1])
        return best[0], [next(spans) if form else None for form in row]

    def _cost(self, guess: Guess) -> float:
        if guess not in self._costs:
            length = sum(len(prefix) + len(suffix) for prefix, suffix in guess)
            straying = sum(self.cut(row, guess)[0] for row in self._sample)
            self._costs[guess] = straying + _AFFIX_SEGMENT * length
        return self._costs[guess]

    def _spans(self, form: Form, column: int, typical: Affixes) -> list[tuple[float, Span]]:
        """The likeliest places for a word's stem, each with the cost of its affixes."""
        word = form.segments
        return sorted(
            (
                self._distance(typical.prefix, word[: span.start])
                + self._distance(typical.suffix, word[span.end :]),
                span,
            )
            for span in _possible_spans(form, self._columns[column], typical)
        )[:_SPANS_KEPT]

    def _commonest_edges(self, column: int, side: int, length: int) -> list[Segments]:
        """The two commonest beginnings (side 0) or endings (side 1) of a column's words."""
        if length == 0:
            return [()]
        if self._columns[column][side] == 0 or not 0 < length <= LONGEST_AFFIX:
            return []
        words = [form.segments for row in self._rows if (form := row[column])]
        edges = [word[-length:] if side else word[:length] for word in words if len(word) > length]
        return [edge for edge, _ in Counter(edges).most_common(2)]

    def _neighbours(self, guess: Guess) -> Iterator[Guess]:
        for side in (0, 1):
            for column, affixes in enumerate(guess):
                now = len(affixes[side])
                for length in {0, *range(now - _STRAY, now + _STRAY + 1)}:
                    for edge in self._commonest(column, side, length):
                        yield (*guess[:column], _changed(affixes, side, edge), *guess[column + 1 :])
            for shift in (-1, 1):  # a segment may belong to all stems, or to all affixes
                yield tuple(
                    self._of_length(column, affixes, side, len(affixes[side]) + shift)
                    for column, affixes in enumerate(guess)
                )

    def _of_length(self, column: int, affixes: Affixes, side: int, length: int) -> Affixes:
        edges = self._commonest(column, side, length)
        return _changed(affixes, side, edges[0]) if edges else affixes

    def _around_common_stems(self) -> Guess:
        """What is usually left of a column's words by the longest stretch that a row shares."""
        lengths = [(Counter[int](), Counter[int]()) for _ in self._columns]
        for row in self._sample:
            words = {column: form.segments for column, form in enumerate(row) if form}
            stem = _longest_shared(list(words.values()))
            for column, word in words.items():
                start = _find(stem, word)
                lengths[column][0][start] += len(stem)
                lengths[column][1][len(word) - start - len(stem)] += len(stem)
        guess = []
        for column, sides in enumerate(lengths):
            affixes = Affixes()
            for side, counts in enumerate(sides):
                for length, _ in counts.most_common(1):
                    affixes = self._of_length(column, affixes, side, length)
            guess.append(affixes)
        return tuple(guess)


def _changed(affixes: Affixes, side: int, edge: Segments) -> Affixes:
    return affixes._replace(suffix=edge) if side else affixes._replace(prefix=edge)


def _possible_spans(form: Form, column: Column, typical: Affixes) -> list[Span]:
    size = len(form.segments)
    points = (0, *form.hyphens, size)
    if column.prefixes is not None and len(form.hyphens) == column.prefixes + (
        column.suffixes or 0
    ):
        return [Span(points[column.prefixes], points[column.prefixes + 1])]
    if column.prefixes is None and form.hyphens:
        return [Span(*ends) for ends in pairwise(points) if ends[0] < ends[1]]
    spans = [
        Span(start, size - after)
        for start in _lengths(column.prefixes, len(typical.prefix))
        for after in _lengths(column.suffixes, len(typical.suffix))
        if start + after < size
    ]
    whole = [span for span in spans if not any(span.start < h < span.end for h in form.hyphens)]
    return whole or spans or [Span(0, size)]


def _lengths(affixes: int | None, typical: int) -> range:
    if affixes == 0 or (affixes is None and typical == 0):
        return range(1)
    return range(max(typical - _STRAY, 0), typical + _STRAY + 1)


def _longest_shared(words: list[Segments]) -> Segments:
    shortest = min(words, key=len)
    for length in range(len(shortest), 0, -1):
        for start in range(len(shortest) - length + 1):
            stretch = shortest[start : start + length]
            if all(_find(stretch, word) >= 0 for word in words):
                return stretch
    return ()


def _find(stretch: Segments, word: Segments) -> int:
    starts = range(len(word) - len(stretch) + 1)
    return next((i for i in starts if word[i : i + len(stretch)] == stretch), -1)
