"""Small problems in the manner of textbooks, with words made up for the purpose."""

from itertools import permutations, product

from olsim import Scenario
from olsim.ot.systems.segments.paths import BestPaths, output_of

VOWEL, CONSONANT = "+syllabic", "-syllabic"


def problem(table, gen, constraints):
    rows = [[cell.strip("·") for cell in line.split()] for line in table.strip().splitlines()]
    system = {"segments": "ipa", "gen": gen, "constraints": constraints}
    return {"paradigm": rows, "system": system}


PROBLEMS = {
    "a prefix that assimilates": problem(
        """
        stem  _     NEG-_
        a     pala  im-pala
        b     tuki  in-tuki
        c     kamu  iŋ-kamu
        d     alu   in-alu
        e     mala  im-mala
        f     ŋani  ·
        """,
        {"change": ["place", "high", "back"]},
        {
            "Agree(place)": {"agree": "place", "among": ["+nasal", CONSONANT]},
            "Ident(place)": {"ident": "place"},
            "Ident(place)/root": {"ident": "place", "in": "root"},
        },
    ),
    "elision on both sides of the stem": problem(
        """
        stem  _     1SG-_    _-PL    1SG-_-PL
        a     tam   na-tam   tam-is  na-tam-is
        b     ulu   n-ulu    ulu-s   n-ulu-s
        c     ikat  n-ikat   ikat-is ·
        d     pola  na-pola  pola-s  na-pola-s
        """,
        {"delete": True, "insert": ["t"]},
        {
            "*VV": {"ban": [VOWEL, VOWEL]},
            "Max": {"max": True},
            "Max/root": {"max": True, "in": "root"},
            "Dep": {"dep": True},
        },
    ),
    "epenthesis inside the stem": problem(
        """
        stem  _      _-ACC
        a     sakil  sakl-a
        b     pokin  pokn-a
        c     tamil  tamil-a
        d     kas    kas-a
        e     ·      lutm-a
        """,
        {"delete": True, "insert": ["i"]},
        {
            "*CC#": {"ban": [CONSONANT, CONSONANT, "#"]},
            "*V#": {"ban": ["+high +syllabic", "#"]},
            "*i": {"ban": "+high +syllabic -back"},
            "Max": {"max": True},
            "Dep": {"dep": True},
        },
    ),
    "deletion, devoicing and harmony at once": problem(
        """
        stem  _     _-LOC     _-PL
        a     kut   kud-u     kut-su
        b     tip   tib-y     tip-sy
        c     sok   sok-u     sok-su
        d     pel   pelk-y    pel-sy
        e     mol   mold-u    mol-su
        f     dul   dul-u     ·
        g     ·     bed-y     ·
        """,
        {"change": ["voice", "back"], "delete": True},
        {
            "*CC#": {"ban": [CONSONANT, "-sonorant", "#"]},
            "*CCC": {"ban": [CONSONANT, "-sonorant", CONSONANT]},
            "*Voiced#": {"ban": ["+voice -sonorant", "#"]},
            "*DT": {"ban": ["+voice -sonorant", "-voice"]},
            "Agree(back)": {"agree": "back", "tier": VOWEL},
            "Max": {"max": True},
            "Max(V)": {"max": VOWEL},
            "Max(son)": {"max": "+sonorant"},
            "Max/affix": {"max": True, "in": "affix"},
            "Ident(voice)": {"ident": "voice"},
            "Ident(voice)/affix": {"ident": "voice", "in": "affix"},
            "Ident(back)": {"ident": "back"},
            "Ident(back)/root": {"ident": "back", "in": "root"},
        },
    ),
}


def refinements(strata, most=12):
    """Total rankings as lists of names: from both ends of their order, if there are too many."""
    found = [sum(parts, ()) for parts in product(*(list(permutations(s))[::5] for s in strata))]
    reverse = tuple(name for stratum in strata for name in reversed(stratum))
    return [*found[:most], reverse]


def outputs(scenario: Scenario, underlying, strata, morphemes, root):
    """What a word comes out as, by shortest paths under whole rankings, with no use of ERCs."""
    system = scenario.universe.segments
    forms = [underlying[name] for name in morphemes]
    forms[root] = f"√{forms[root]}"
    input = system.read_input("-".join(forms))
    rankings = (list(map(scenario.universe.con.index, names)) for names in refinements(strata))
    paths = (path for ranking in rankings for path in BestPaths(system, ranking).of(input))
    return {system.inventory.spell(output_of(path)) for path in paths}


def gives(scenario, underlying, strata, words):
    def root(word):
        return [morpheme.category for morpheme in word.morphemes].index("root")

    return all(
        outputs(scenario, underlying, strata, word.names, root(word)) == {word.spelled}
        for word in words
    )
