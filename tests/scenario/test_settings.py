"""Every setting takes effect or is refused, under --set, --vary and explore."""

import pytest

import olsim
from olsim.learners.registry import LEARNERS, find_learner
from olsim.scenario import KEYS, Scenario
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.plan import plan_run, plan_sweep


def tableau(input, winner, **candidates):
    return {"input": input, "winner": winner, "candidates": candidates}


TABLEAUX = [
    tableau("pat", "pa", pat=[1, 0, 0], pa=[0, 1, 0], pati=[0, 0, 1]),
    tableau("pak", "pa", pak=[1, 0, 0], pa=[0, 1, 0]),
    tableau("pa", "pa", pa=[0, 0, 0], p=[1, 1, 0]),
]
CODAS = {"constraints": ["*Coda", "Max", "Dep"], "tableaux": TABLEAUX}
SHORT = CODAS | {"budget": 30, "evaluation_noise": 2}
SAMPLED = CODAS | {"order": "sampled"}
STREAM = CODAS | {"stream": ["pat", "pak", "pa", "pak", "pat", "pa"], "order": "shuffled"}
FIXED = SHORT | {"fixed": ["Max >> Dep"], "values": {"Max": 100.1}}
PARSES = {
    "constraints": ["A", "B", "C"],
    "initial": "C >> B >> A",
    "tableaux": [
        tableau("x", "y", y1=[0, 1, 1], y2=[1, 0, 1], z=[1, 1, 0])
        | {"overt": {"y1": "y", "y2": "y"}}
    ],
}
ERCS = {"constraints": list("ABCD"), "initial": "A >> B >> C >> D", "ercs": {"one": "L L e W"}}
SYSTEM = Scenario.load("stress-length").document["system"]
WORDS = {"system": SYSTEM, "words": {"pa-ka": "pá.ka"}}
DEVOICING = {
    "paradigm": [["stem", "_", "_-PL"], ["bed", "bɛt", "bɛd-ən"], ["cap", "pɛt", "pɛt-ən"]],
    "system": Scenario.load("final-devoicing").document["system"],
}
NEAR = {"constraints": ["M", "F:A", "F:B"], "initial": "F:A >> M >> F:B", "ercs": {"one": "e L W"}}
SYLLABLES = Scenario.load("basic-syllables").document
LANGUAGES = CODAS | {"languages": {"one": {"pat": "pa"}, "two": {"pat": "pat"}}, "language": "one"}
ACTIVE = {
    "constraints": ["M", "F:A", "F:B", "F:C"],
    "fixed": ["F:A >> F:C"],
    "ercs": {"one": "L e W e"},
}

CASES = {
    "order": (CODAS | {"forms": ["pa", "pak", "pat"]}, "cd", "reshuffled"),
    "seed": (SAMPLED, "cd", 5),
    "budget": (CODAS, "cd", 1),
    "stop_early": (CODAS | {"budget": 20}, "cd", False),
    "probe_every": (CODAS, "cd", 2),
    "judge": (SHORT, "gla", "optima"),
    "tolerance": (SHORT, "gla", 1),
    "constraints": (CODAS, "bcd", ["Max", "*Coda", "Dep"]),
    "tableaux": (CODAS, "cd", TABLEAUX[1:]),
    "data": (
        {"data": [["ERC", "A", "B"], ["1", "W", "L"]]},
        "cd",
        [["ERC", "A", "B"], ["1", "L", "W"]],
    ),
    "system": (
        WORDS,
        "cd",
        SYSTEM | {"constraints": dict(reversed(SYSTEM["constraints"].items()))},
    ),
    "generator": (CODAS, "cd", "metrical"),
    "inputs": (SYLLABLES, "cd", ["pak"]),
    "faithfulness": (CODAS, "bcd", ["*Coda"]),
    "fixed": (CODAS, "cd", ["Dep >> *Coda"]),
    "ercs": (CODAS, "cd", {"more": "Dep >> *Coda"}),
    "overt": ({"system": SYSTEM, "overt": ["pá.ka"]}, "bcd", ["pa.ká"]),
    "words": (WORDS, "cpr", {"pa-ka": "pa.ká"}),
    "paradigm": (DEVOICING, "cpr-search", DEVOICING["paradigm"][:2]),
    "languages": (LANGUAGES, "cd", {"one": {"pat": "pati"}}),
    "test": (CODAS, "cd", ["pat"]),
    "speakers": (CODAS, "cd", [{"forms": ["pak"]}]),
    "target": (CODAS, "cd", "Max >> Dep >> *Coda"),
    "language": (LANGUAGES, "cd", "two"),
    "stream": (CODAS, "cd", ["pak", "pak"]),
    "window": (STREAM, "cd", 2),
    "forms": (CODAS, "cd", ["pak"]),
    "frequencies": (SAMPLED, "cd", [1, 1, 50]),
    "weigh": (SAMPLED | {"forms": ["pa", "pa", "pat"], "frequencies": {"pa": 9}}, "cd", "entries"),
    "opening": (CODAS, "cd", ["pak"]),
    "rate": (CODAS | {"speakers": [{"forms": ["pa"]}, {"rate": 1}]}, "cd", 3),
    "onset": (CODAS | {"speakers": [{"forms": ["pa"]}, {"onset": 0}]}, "cd", 3),
    "noise": (CODAS | {"budget": 20}, "cd", 0.5),
    "says": ({"system": SYSTEM, "language": 5}, "bcd", "phonotactics"),
    "initial": (CODAS, "cd", "Max >> *Coda >> Dep"),
    "values": (CODAS, "cd", {"*Coda": 101}),
    "ties": (ERCS | {"initial": "unranked", "ercs": {"one": "W W L e"}}, "cd", "pool"),
    "parsing": (PARSES, "cd", "readings"),
    "nearness": (NEAR, "conservative", "markedness"),
    "fixed_activate": (ACTIVE, "lfcd", True),
    "strategy": (SHORT, "gla", "MaximumEntropy"),
    "evaluation_noise": (SHORT, "gla", 0.1),
    "plasticity": (SHORT, "gla", 1),
    "plasticities": (SHORT, "gla", {"Max": 0}),
    "leak": (SHORT, "hg-gla", 0.5),
    "fixed_rankings": (FIXED, "gla", "evaluations"),
    "online": (DEVOICING, "cpr-search", True),
}
"""For each key that shapes a run: a scenario, a learner, and a value that changes the run."""

LABELS = {"title": "Codas", "about": "Codas", "notes": ["Codas"]}
NAMES = {"abbreviations": {"Max": "M"}, "notation": "praat"}
ELSEWHERE = {"learners": ["bcd"], "expect": {}, "sweep": {"orders": 2}, "evolve": {"chains": 2}}


def test_every_key_is_tried():
    options = {key for name in LEARNERS for key in find_learner(name).option_types()}
    assert {*CASES, *LABELS, *NAMES, *ELSEWHERE} == {*KEYS, *options}


def simulated(plan):
    (condition,) = plan.conditions
    chunk = Simulator(condition).run(range(4))
    events = [chunk.reactions[reaction] for reaction in chunk.steps.reaction.tolist()]
    heard = [condition.community.data[d].label for d in chunk.steps.datum.tolist() if d >= 0]
    return events, heard, chunk.scores, chunk.summaries.outcome.tolist(), len(chunk.probes.step)


def under_set(scenario, learner, keys, db):
    return simulated(plan_run(Scenario.load(scenario, keys), [learner]))


def under_vary(scenario, learner, keys, db):
    vary = {key: [value] for key, value in keys.items()}
    return simulated(plan_sweep(Scenario.load(scenario), [learner], 4, vary, summary_only=False))


def under_explore(scenario, learner, keys, db):
    found = olsim.explore(
        scenario, learner, db=db, witness=db.with_suffix(".toml"), force=True, **keys
    )
    return found.as_dict() | {"exploration_id": None, "notes": None}


REFUSED = {
    under_set: {"generator"},
    under_vary: {"generator", "constraints", "system", "data", "stream"},
    under_explore: {
        *("generator", "seed", "probe_every", "test", "stream", "window"),
        *(key for key, (_, learner, _) in CASES.items() if learner.endswith("gla")),
    },
}


@pytest.mark.parametrize("way", REFUSED, ids=lambda way: way.__name__)
@pytest.mark.parametrize("key", CASES)
def test_a_setting_takes_effect_or_is_refused(key, way, db):
    scenario, learner, value = CASES[key]
    if key in REFUSED[way]:
        with pytest.raises(olsim.OlsimError):
            way(scenario, learner, {key: value}, db)
    else:
        assert way(scenario, learner, {key: value}, db) != way(scenario, learner, {}, db)


@pytest.mark.parametrize(("key", "value"), (LABELS | NAMES | ELSEWHERE).items())
def test_what_does_not_shape_a_run_cannot_be_varied(key, value, db):
    with pytest.raises(olsim.OlsimError, match=f"'{key}' cannot be varied"):
        under_vary(CODAS, "cd", {key: value}, db)


@pytest.mark.parametrize("way", [under_set, under_explore])
@pytest.mark.parametrize(("key", "value"), ELSEWHERE.items())
def test_a_key_of_another_command_is_refused(key, value, way, db):
    with pytest.raises(olsim.OlsimError, match=key):
        way(CODAS, "cd", {key: value}, db)


@pytest.mark.parametrize("way", REFUSED, ids=lambda way: way.__name__)
@pytest.mark.parametrize(
    ("learner", "key", "value"),
    [
        ("cd", "plasticity", 1),
        ("bcd", "initial", "M >> F"),
        ("cd", "parsing", "readings"),
        ("cd", "tolerance", 0.2),
        ("cd", "window", 3),
    ],
)
def test_a_setting_that_the_learner_would_ignore_is_refused(learner, key, value, way, db):
    with pytest.raises(olsim.OlsimError, match=f"{key}.* no effect"):
        way(CODAS, learner, {key: value}, db)


def test_in_the_scenario_it_is_only_noted_and_may_serve_another_learner(db):
    scenario = CODAS | {"initial": "M >> F"}
    (note,) = olsim.run(scenario, ["bcd"], db=db).notes
    assert "'initial' has no effect" in note
    assert olsim.run(CODAS, ["bcd", "cd"], db=db, initial="M >> F").notes == []


@pytest.mark.parametrize(("orders", "order"), [(4, "listed"), (4, "reshuffled"), ("all", "listed")])
def test_a_sweep_keeps_the_order_that_it_is_given(orders, order):
    plan = plan_sweep(Scenario.load(CODAS, {"order": order}), ["cd"], orders, {}, summary_only=True)
    assert plan.conditions[0].order == ("permuted" if orders == "all" else order)


def test_all_orders_cannot_also_be_reshuffled(db):
    with pytest.raises(olsim.OlsimError, match="--orders all"):
        olsim.sweep(CODAS, ["cd"], orders="all", order="reshuffled", db=db)
