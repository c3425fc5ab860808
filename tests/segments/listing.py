"""Gen listed in full, and each constraint counted straight from its definition."""

import re
from itertools import pairwise, permutations, product

FEATURES = ["syllabic", "voice", "back"]
CHART = {"a": "+++", "i": "++-", "t": "---", "d": "-+-", "k": "--+"}


def value(segment, feature):
    return CHART[segment][FEATURES.index(feature)]


def fits(bundle, segment, part=None):
    if bundle is True:
        return True
    return all(
        item == part if item.isalpha() else value(segment, item[1:]) == item[0]
        for item in bundle.split()
    )


def correspondences(text, gen, most_inserted):
    """Lists of (input segment, its class, output segment), where None is nothing."""
    root, *affixes = text.split("-")
    input = [(s, "root") for s in root] + [(s, "affix") for affix in affixes for s in affix]
    fixed = [feature for feature in FEATURES if feature not in gen.get("change", [])]

    def extend(rest, insertions):
        if not rest:
            yield []
        else:
            segment, category = rest[0]
            outputs = [s for s in CHART if all(value(s, f) == value(segment, f) for f in fixed)]
            if gen.get("delete"):
                outputs.append(None)
            for output, later in product(outputs, extend(rest[1:], insertions)):
                yield [(segment, category, output), *later]
        if insertions:
            for output, later in product(gen.get("insert", []), extend(rest, insertions - 1)):
                yield [(None, None, output), *later]

    return extend(input, most_inserted)


def syllabifications(string):
    for cuts in product(["", "."], repeat=max(len(string) - 1, 0)):
        dotted = "".join(map(str.__add__, string, [*cuts, ""]))
        if not string or all(re.fullmatch("[tdk]*[ai][tdk]*", s) for s in dotted.split(".")):
            yield dotted


def parts(dotted):
    for syllable in filter(None, dotted.split(".")):
        part = "onset"
        for segment in syllable:
            if segment in "ai":
                yield "nucleus"
                part = "coda"
            else:
                yield part


def marks(constraint, edits, dotted, syllables):
    output = [edit for edit in edits if edit[2]]
    places = list(parts(dotted)) if syllables else [None] * len(output)
    seen = [
        (edit[2], part)
        for edit, part in zip(output, places, strict=True)
        if fits(constraint.get("tier", ""), edit[2], part)
    ]
    if "ban" in constraint:
        sequence = constraint["ban"]
        padded = ["#", *seen, "#"]
        return sum(
            all(
                b == s if "#" in (b, s) else fits(b, *s)
                for b, s in zip(sequence, padded[start:], strict=False)
            )
            for start in range(len(padded) - len(sequence) + 1)
        )
    if "agree" in constraint:
        return sum(
            value(x, constraint["agree"]) != value(y, constraint["agree"])
            and all(fits(constraint.get("among", ""), s) for s in (x, y))
            for (x, _), (y, _) in pairwise(seen)
        )
    if "syllable" in constraint:
        pattern = {"onset": "^[ai]", "no-coda": "[tdk]$", "no-complex": "[tdk](?=[tdk])"}
        return sum(len(re.findall(pattern[constraint["syllable"]], s)) for s in dotted.split("."))
    if "max" in constraint:
        return sum(
            new is None and fits(constraint["max"], old) and constraint.get("in", where) == where
            for old, where, new in edits
        )
    if "dep" in constraint:
        return sum(old is None and fits(constraint["dep"], new) for old, _, new in edits)
    return sum(
        old is not None
        and value(old, constraint["ident"]) != value(new, constraint["ident"])
        and constraint.get("in", where) == where
        and fits(constraint.get("on", ""), new, part)
        for (old, where, new), part in zip(output, places, strict=True)
    )


def candidates(text, system, most_inserted):
    """Each output, with dots if it has syllables, and its violations."""
    gen = system["gen"]
    syllables = gen.get("syllables", False)
    found = set()
    for edits in correspondences(text, gen, most_inserted):
        string = "".join(new for _, _, new in edits if new)
        for dotted in syllabifications(string) if syllables else [string]:
            row = tuple(marks(c, edits, dotted, syllables) for c in system["constraints"].values())
            found.add((dotted or "∅", row))
    return found


def optima(found, ranking):
    best = min([row[c] for c in ranking] for _, row in found)
    return frozenset((text, row) for text, row in found if [row[c] for c in ranking] == best)


def rankings(system):
    return permutations(range(len(system["constraints"])))
