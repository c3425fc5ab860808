"""Consonants that no word has, but that an alternation would give in a gap.

If b, d and z devoice, and the only stem in v has a gap where it would be final, Gen needs an f.
"""

from collections import defaultdict
from collections.abc import Iterator

from olsim.ot.bits import each
from olsim.ot.systems.segments.inventory import Inventory, amended
from olsim.ot.systems.segments.ipa import extended, letter_with
from olsim.ot.systems.segments.paths import output_of
from olsim.suggest.alternations import Derivation
from olsim.suggest.trial import Result, Trial

_MANNER = ("sonorant", "continuant", "nasal", "voice")
"""A change is extended only to consonants that have what its undergoers share of these."""
_FEWEST_UNDERGOERS = 2
"""One consonant that changes is no class."""


def unheard_consonants(trial: Trial, outcome: Result, inventory: Inventory) -> list[str]:
    """Each is said in some gap, and spoils no word that is heard."""
    if all(map(all, trial.alternations.cuts.rows)):
        return []
    rows = [row for row in trial.alternations.rows if row not in outcome.exceptions]
    words = [word for row in rows for word in trial.derivations(row)]
    heard = {output_of(word.path) for word in words}
    found = []
    for letter in dict.fromkeys(_counterparts(words, inventory)):
        wider = extended(inventory, [letter])
        new = len(inventory)
        if len(wider) == new or any(wider.read(inventory.spell(form)) != form for form in heard):
            continue  # the table already uses its letters for something else
        grammar = trial.grammar(outcome, inventory=wider)
        said = any(new in form for forms in trial.gaps(grammar) for form in forms)
        if said and not any(grammar.beating(word.input, output_of(word.path)) for word in words):
            found.append(letter)
            inventory = wider
    return found


def _counterparts(words: list[Derivation], inventory: Inventory) -> Iterator[str]:
    """What each change would make of the consonants that are like those which undergo it."""
    consonants = inventory.having("-", "syllabic")
    for change, undergoers in _changes(words, inventory).items():
        if len(undergoers) < _FEWEST_UNDERGOERS:
            continue
        alike = consonants
        for feature in _MANNER:
            sign, *others = {inventory.values[s][inventory.column(feature)] for s in undergoers}
            if not others:
                alike &= inventory.having(sign, feature)
        for segment in each(alike):
            values = amended(inventory.values[segment], inventory.features, change)
            letter = letter_with(values)
            if letter and values not in inventory.values:
                yield letter


def _changes(words: list[Derivation], inventory: Inventory) -> dict[tuple[str, ...], set[int]]:
    """The values that are put in together, such as "-voice", and the segments that get them."""
    changes = defaultdict(set)
    for word in words:
        for source, output, _ in word.path:
            if source is not None and output is not None and source.segment != output:
                features = inventory.differences(source.segment, output)
                values = inventory.values[output]
                change = tuple(values[inventory.column(f)] + f for f in features)
                changes[change].add(source.segment)
    return changes
