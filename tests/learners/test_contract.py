"""Every registered learner inherits the contract."""

import pytest

from olsim.learners.cd import ConstraintDemotion
from olsim.learners.registry import LEARNERS, find_learner
from olsim.testing import LearnerContract

for _name in LEARNERS:
    _class = f"Test_{_name.replace('-', '_')}"
    globals()[_class] = type(_class, (LearnerContract,), {"learner": _name})


@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_cites_its_source(name):
    assert any(century in find_learner(name).__doc__ for century in ("(19", "(20"))


class Forgetful(ConstraintDemotion):
    """Impure: what it does depends on how often it has been called."""

    calls = 0

    def step(self, state, datum, chance):
        self.calls += 1
        return super().step(state, datum, chance) if self.calls % 2 else iter(())


def test_the_contract_catches_an_impure_learner():
    contract = type("Contract", (LearnerContract,), {"learner": Forgetful})()
    with pytest.raises((AssertionError, ExceptionGroup)):
        contract.test_outcomes_on_consistent_data_are_truthful()
