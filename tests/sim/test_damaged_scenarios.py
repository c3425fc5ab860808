"""Whatever is put in a scenario, it runs or gets a message."""

import tomllib
from contextlib import suppress
from copy import deepcopy
from datetime import date

from hypothesis import given, settings
from hypothesis import strategies as st

from olsim import OlsimError, Scenario, bundled
from olsim.sim.run.simulator import Simulator
from olsim.sim.sweep.plan import plan_run, plan_sweep

NAMES = ["losing-track", "complementary-distribution", "pbs-voicing", "stress-length", "pater-wlw"]
DOCUMENTS = [tomllib.loads(bundled.scenarios()[name].read_text("utf-8")) for name in NAMES]
KEYS = [
    *("speakers", "forms", "frequencies", "opening", "rate", "onset", "noise", "says", "name"),
    *("target", "language", "languages", "words", "overt", "ercs", "fixed", "faithfulness"),
    *("initial", "values", "ties", "parsing", "plasticity", "probe_every", "sweep", "order"),
    *("seed", "generator", "length", "letters", "in", "at", "on", "edge", "gen", "one", "never"),
    *("keep", "symbols", "marks", "winner"),
]
ATOMS = [
    *(0, 1, -1, 2, 0.5, 1e-9, 1e300, 2**63 - 1, float("nan"), float("inf"), True, date(2000, 1, 1)),
    *("", " ", "x", "M1", "F >> M1", "W L", "sa", "pa", "pá.ka", "+stress", "root", "[]", "final"),
    *("words", "phonotactics", "sampled", "permuted", "consistency", "cd", "cpr", "gla", "all"),
]
VALUES = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from([*KEYS, "pa-ka", "M1", "sa", ""]), inner, max_size=2)
    ),
    max_leaves=4,
)


@settings(max_examples=600)
@given(st.sampled_from(DOCUMENTS), st.data())
def test_no_traceback(document, data):
    node = document = deepcopy(document)
    del document["expect"], document["about"]
    while True:
        places = list(node) if isinstance(node, dict) else range(len(node))
        place = data.draw(st.sampled_from(places))
        if not (node[place] and isinstance(node[place], dict | list) and data.draw(st.booleans())):
            break
        node = node[place]
    match data.draw(st.sampled_from(["replace", "add", "add", "delete"])):
        case "add" if isinstance(node, dict):
            node[data.draw(st.sampled_from(KEYS))] = data.draw(VALUES)
        case "delete":
            del node[place]
        case _:
            node[place] = data.draw(VALUES)
    with suppress(OlsimError):
        scenario = Scenario.load(document, {"budget": 30})
        for condition in plan_run(scenario, ()).conditions:
            assert Simulator(condition).run(range(1), probe=True).summaries.forms[0] <= 30
        plan_sweep(scenario, (), None, {}, summary_only=True)
        scenario.dataset()
