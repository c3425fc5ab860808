"""The ways to cut a table of paradigms into morphemes, likeliest first."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, combinations, combinations_with_replacement, pairwise

from olsim.learners.lexical.alignment import align
from olsim.morphology.affixes import AffixFinder, Column, Distance, Form, Guess, Row, Span
from olsim.morphology.cuts import Cuts, Pieces, shared_ends
from olsim.morphology.recutting import Precedents
from olsim.ot.paradigm_table import BOUNDARY, STEM, ParadigmTable, template
from olsim.ot.systems.segments.inventory import Inventory, Segments

_GUESSES = 4
_MARGIN = 1.6
"""A guess is worth trying if it costs at most so many times as much as the best."""
_STEADINESS = (1, 3, 1 / 3)
"""What alternates at a boundary may be the stem's or the affix's, so each is given its turn."""
_SUBSTITUTION = 0.3
_EACH_FEATURE = 0.1
_DEAREST_SUBSTITUTION = 1.4
"""Where to add or drop a segment costs 1."""
_EMPTY_AFFIX = 0.5


def propose_cuts(table: ParadigmTable, inventory: Inventory) -> list[Cuts]:
    """Hyphens that the table has are kept."""
    rows = [tuple(_form(word, inventory) for word in stem.words) for stem in table.stems]
    templates = list(map(template, table.headings))
    fixed = frozenset(n for n, row in enumerate(rows) if any(form and form.hyphens for form in row))
    if table.is_cut:
        cut = tuple(tuple(form and _split(form.segments, form.hyphens) for form in r) for r in rows)
        return [Cuts(tuple(filter(None, templates)), cut, fixed)]
    distance = edit_distance(inventory)
    columns = list(map(_column, templates))
    finder = AffixFinder(columns, rows, distance)
    # Where vowels meet, one is more often dropped than changed, so that is given its turn too.
    dropping = AffixFinder(columns, rows, edit_distance(inventory, _DEAREST_SUBSTITUTION))
    ways = [*((finder, steadiness) for steadiness in _STEADINESS), (dropping, 1)]
    guesses = finder.guesses()
    proposals: dict[Cuts, None] = {}
    for cost, guess in guesses[:_GUESSES]:
        if cost > _MARGIN * guesses[0][0]:
            break
        for cutter, steadiness in ways:
            spans = [cutter.cut(row, guess, steadiness)[1] for row in rows]
            cuts = _Cutter(table, rows, spans, guess, distance).cuts(fixed)
            precedents = Precedents(cuts, inventory)
            likeliest = {n: precedents.likeliest(n) for n in range(len(rows)) if cuts.is_lone(n)}
            proposals[cuts.with_rows(likeliest)] = None
    return list(proposals)


def edit_distance(inventory: Inventory, substitution: float = _SUBSTITUTION) -> Distance:
    """The cost of the learner's alignment of two strings, where like segments are cheap to swap."""

    def cost(one: int | None, other: int | None) -> float:
        if one is None or other is None:
            return 1
        differences = len(inventory.differences(one, other))
        return differences and min(
            substitution + _EACH_FEATURE * differences, _DEAREST_SUBSTITUTION
        )

    @cache
    def between_ends(one: Segments, other: Segments) -> float:
        if not one or not other:
            return len(one) + len(other)
        return sum(cost(*column) for column in align([one, other], inventory, inventory.features))

    @cache
    def distance(one: Segments, other: Segments) -> float:
        before, after = shared_ends(one, other)
        middles = sorted(word[before : len(word) - after] for word in (one, other))
        return between_ends(*middles)

    return distance


def _form(word: str, inventory: Inventory) -> Form | None:
    if not word:
        return None
    lengths = [len(inventory.read(piece)) for piece in word.split(BOUNDARY)]
    return Form(inventory.read(word), tuple(accumulate(lengths[:-1])))


def _column(parts: tuple[str, ...] | None) -> Column:
    if parts is None:
        return Column(None, None)
    return Column(parts.index(STEM), len(parts) - 1 - parts.index(STEM))


def _split(word: Segments, points: Sequence[int]) -> Pieces:
    return tuple(word[start:end] for start, end in pairwise((0, *points, len(word))))


def _splits(word: Segments, count: int) -> Iterator[tuple[int, ...]]:
    return combinations_with_replacement(range(len(word) + 1), count - 1)


class _Cutter:
    """Shares out what lies on each side of the stems among the affixes of each template."""

    def __init__(
        self,
        table: ParadigmTable,
        rows: list[Row],
        spans: list[list[Span | None]],
        guess: Guess,
        distance: Distance,
    ) -> None:
        self._rows = rows
        self._spans = spans
        self._distance = distance
        taken = {stem.name for stem in table.stems} | set(table.headings)
        self._templates = tuple(
            template(heading) or self._template(heading, column, taken)
            for column, heading in enumerate(table.headings)
        )
        strings = {}
        for parts, affixes in zip(self._templates, guess, strict=True):
            strings[parts[: parts.index(STEM)]] = affixes.prefix
            strings[parts[parts.index(STEM) + 1 :]] = affixes.suffix
        self._typical = self._shared_out({names: s for names, s in strings.items() if names})

    def cuts(self, fixed: frozenset[int]) -> Cuts:
        rows = (
            tuple(map(self._pieces, row, spans, self._templates))
            for row, spans in zip(self._rows, self._spans, strict=True)
        )
        return Cuts(self._templates, tuple(rows), fixed)

    def _template(self, name: str, column: int, taken: set[str]) -> tuple[str, ...]:
        """A plain name's affix is a suffix unless it is heard before the stem."""
        words = [
            (row[column], spans[column]) for row, spans in zip(self._rows, self._spans, strict=True)
        ]
        if not any(span.start for _, span in words if span):
            return STEM, name
        if not any(form.segments[span.end :] for form, span in words if form and span):
            return name, STEM
        second = f"{name}.2"
        while second in taken:
            second += "′"
        return name, STEM, second

    def _shared_out(
        self, strings: dict[tuple[str, ...], Segments]
    ) -> dict[tuple[str, ...], Pieces]:
        """Split each string of affixes so that an affix sounds alike wherever it comes."""
        shares = {
            names: _split(string, [len(string) * i // len(names) for i in range(1, len(names))])
            for names, string in strings.items()
        }

        def cost(names: tuple[str, ...], pieces: Pieces) -> float:
            named = [
                pair
                for others, theirs in (shares | {names: pieces}).items()
                for pair in zip(others, theirs, strict=True)
            ]
            unlike = [self._distance(a[1], b[1]) for a, b in combinations(named, 2) if a[0] == b[0]]
            return sum(unlike) + _EMPTY_AFFIX * pieces.count(())

        for names, string in [*strings.items()] * 2:
            if len(names) > 1:
                options = [shares[names], *(_split(string, s) for s in _splits(string, len(names)))]
                costs = [cost(names, pieces) for pieces in options]
                shares[names] = options[costs.index(min(costs))]
        return shares

    def _pieces(
        self, form: Form | None, span: Span | None, parts: tuple[str, ...]
    ) -> Pieces | None:
        if form is None or span is None:
            return None
        word = form.segments
        before = [point for point in form.hyphens if point < span.start]
        after = [point - span.end for point in form.hyphens if point > span.end]
        if len(form.hyphens) == len(parts) - 1 and word[span.start : span.end]:
            typed = _split(word, form.hyphens)
            if typed[parts.index(STEM)] == word[span.start : span.end]:
                return typed
        return (
            *self._affixes(word[: span.start], parts[: parts.index(STEM)], before),
            word[span.start : span.end],
            *self._affixes(word[span.end :], parts[parts.index(STEM) + 1 :], after),
        )

    def _affixes(self, string: Segments, names: tuple[str, ...], hyphens: list[int]) -> Pieces:
        if len(names) < 2:
            return (string,) if names else ()

        def cost(points: tuple[int, ...]) -> tuple[int, float]:
            straying = map(self._distance, _split(string, points), self._typical[names])
            return len(set(hyphens) - set(points)), sum(straying)

        return _split(string, min(_splits(string, len(names)), key=cost))
