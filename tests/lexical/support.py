"""Small random systems, and brute force over their rankings and lexica, which uses no ERCs."""

from dataclasses import dataclass
from functools import cached_property
from itertools import permutations, product, takewhile

from hypothesis import strategies as st

from olsim import Scenario
from olsim.learners.chance import Chance
from olsim.learners.events import fold
from olsim.learners.events.lexical import Began
from olsim.learners.registry import find_learner
from olsim.learners.state import State
from olsim.ot.data import Morpheme, Word

MARKEDNESS = [
    {"ban": "+f"},
    {"ban": "+g"},
    {"ban": "-g", "in": "suffix"},
    {"ban": "-f +g"},
    {"ban": "+f -g"},
    {"ban": "+g", "at": "final"},
    {"ban": ["+g", "+f"]},
    {"agree": "g"},
    {"align": "+f", "edge": "left"},
    {"align": "+f", "edge": "right"},
]
PLAIN = [{"ident": "f"}, {"ident": "g"}, {"ident": "g", "in": "root"}]
CONDITIONAL = [{"ident": "g", "on": "+f"}, {"ident": "f", "on": "-g"}]
"""These look at the output, which can make a map other than output-driven."""
TEMPLATES = [
    [["root", "suffix"]],
    [["root", "suffix"], ["root"]],
    [["root", "root"], ["root", "suffix"]],
]


@dataclass
class Result:
    events: list

    @property
    def state(self):
        return fold(State(), self.events)

    def before(self, phase):
        return Result(list(takewhile(lambda event: event != Began(phase), self.events)))

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]


def learn(name, scenario, words=None, **options):
    """Hear each word once, by default the scenario's own, and conclude."""
    kind = find_learner(name)
    learner, chance = kind(scenario.universe, kind.configure(**options)), Chance()
    data = scenario.community(lexical=True).meant if words is None else words
    events = list(learner.start(chance))
    state = fold(State(), events)
    for datum in data:
        if not state.halted:
            events += (new := list(learner.step(state, datum, chance)))
            state = fold(state, new)
    return Result(events if state.halted else [*events, *learner.conclude(state, chance)])


class World:
    """A system, and what each of its total rankings does."""

    def __init__(self, system):
        self.table, self.scenario = system, Scenario.load({"system": system})
        self.system = self.scenario.universe.system

    def __repr__(self):
        return repr(self.table)

    @cached_property
    def rankings(self):
        return list(permutations(range(len(self.scenario.universe.con))))

    @cached_property
    def maps(self):
        """For each ranking, the optimal outputs of each input."""
        found = {ranking: {} for ranking in self.rankings}
        for input, tableau in zip(self.system.inputs, self.system.tableaux, strict=True):
            outputs = list(map(tuple, self.system.outputs(*input).tolist()))
            for ranking in self.rankings:
                marks = tableau.violations[:, ranking].tolist()
                best = min(marks)
                found[ranking][input] = {
                    o for o, m in zip(outputs, marks, strict=True) if m == best
                }
        return found

    def inventory(self, ranking):
        return {(shape, o) for (shape, _), outputs in self.maps[ranking].items() for o in outputs}

    def lexica(self, ranking, data, ties=True):
        """Every lexicon with which the ranking gives the words."""
        mapping, partial = self.maps[ranking], [{}]
        for heard in (datum.word for datum in data):
            shape, names = heard.shape, [m.name for m in heard.morphemes]
            new = [name for name in dict.fromkeys(names) if partial and name not in partial[0]]
            choices = [dict(zip(new, u, strict=True)) for u in product(range(4), repeat=len(new))]
            partial = [
                lexicon
                for lexicon in (old | choice for old in partial for choice in choices)
                for optima in [mapping.get((shape, tuple(lexicon[n] for n in names)), ())]
                if heard.output in optima and (ties or len(optima) == 1)
            ]
        return [{n: self.system.features.values(u) for n, u in found.items()} for found in partial]

    def refinements(self, hierarchy):
        level = {c: i for i, stratum in enumerate(hierarchy) for c in range(9) if stratum >> c & 1}
        return [r for r in self.rankings if sorted(r, key=level.get) == list(r)]

    def reproduces(self, state, data):
        """Whether each word alone wins, under every refinement and with any unset values."""
        table = state.lexicon.table()
        units = {
            name: [u for u in range(4) if agrees({0: entry}, {0: self.system.features.values(u)})]
            for name, entry in table.items()
        }
        for word in (datum.word for datum in data):
            names = list(dict.fromkeys(word.names))
            for choice in product(*map(units.get, names)):
                input = word.shape, tuple(choice[names.index(n)] for n in word.names)
                for ranking in self.refinements(state.hierarchy):
                    if self.maps[ranking].get(input) != {word.output}:
                        return False
        return True


@st.composite
def worlds(draw, output_driven=False):
    def some(pool, least, most):
        return draw(st.permutations(pool))[: draw(st.sampled_from(range(most, least - 1, -1)))]

    faithfulness = some(PLAIN if output_driven else PLAIN + CONDITIONAL, 2, 3)
    constraints = some(MARKEDNESS, 2, 5 - len(faithfulness)) + faithfulness
    return World(
        {
            "features": ["f", "g"],
            "morphemes": {"root": 1, "suffix": 1},
            "words": draw(st.sampled_from(TEMPLATES)),
            "gen": draw(st.sampled_from([{"one": "+f"}, {}, {"keep": "f"}])),
            "constraints": {f"C{i}": constraint for i, constraint in enumerate(constraints)},
        }
    )


@st.composite
def languages(draw, output_driven=False, slips=False):
    """A world, a ranking, and some of its words, shuffled. With `slips`, one may be wrong."""
    world, random = draw(worlds(output_driven)), draw(st.randoms(use_true_random=True))
    ranking, system = random.choice(world.rankings), world.system
    entries = {
        category: [
            (Morpheme(f"{category[0]}{i}", category, 1), random.randrange(4)) for i in range(n)
        ]
        for category, n in (("root", 3), ("suffix", 2))
    }
    said = []
    for shape in system.shapes:
        for parts in product(*(entries[category] for category, _ in shape)):
            morphemes, units = zip(*parts, strict=True)
            said.append((morphemes, min(world.maps[ranking][shape, units])))
    said = random.sample(said, random.randint(len(said) // 2, len(said)))
    if slips and random.random() < 0.3:
        morphemes, output = said.pop()
        rivals = system.outputs(tuple((m.category, m.length) for m in morphemes), output).tolist()
        said.append((morphemes, tuple(random.choice(rivals))))
    words = [
        Word.of(morphemes, output, system.spelling.values(output)) for morphemes, output in said
    ]
    return world, ranking, list(map(world.scenario.languages.spoken, words))


def agrees(table, lexicon):
    """Whether a whole lexicon has every value that is set in a learner's."""
    pairs = (zip(entry, lexicon[name], strict=True) for name, entry in table.items())
    return all(mine in ("?", theirs) for pair in pairs for mine, theirs in pair)


def total(ranking):
    return [1 << c for c in ranking]
