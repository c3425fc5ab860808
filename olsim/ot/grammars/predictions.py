"""What a grammar gives for each input, beside what was observed."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log
from typing import Any, NamedTuple

from olsim.ot.data import Datum
from olsim.ot.dataset import Dataset
from olsim.ot.grammars.base import Grammar
from olsim.ot.grammars.observations import Observations
from olsim.ot.grammars.stack import EVALUATIONS, QUICK_EVALUATIONS, Floats, Stack
from olsim.ot.grammars.stochastic import Stochastic
from olsim.ot.tableau import Tableau

COLUMNS = ["input", "output", "observed", "predicted"]
HOLDS = "holds"
"""The output of a bare ERC."""


class Question(NamedTuple):
    """An input, and the frequency of each datum that was heard for it. A test item has none."""

    input: str
    tableau: Tableau
    heard: Sequence[tuple[Datum, float]] = ()
    spellings: Mapping[str, str] = {}
    """For a word whose morphemes have letters of their own, how it writes the tableau's forms."""


class Prediction(NamedTuple):
    input: str
    output: str
    observed: float | None
    """Its share of the input's tokens. None for a test item."""
    predicted: float
    frequency: float

    def as_dict(self) -> dict[str, Any]:
        return dict(zip(COLUMNS, self, strict=False))


def questions_of(dataset: Dataset) -> list[Question]:
    return [
        Question(tableau.input, tableau, [(Datum.of(tableau, form), heard[form]) for form in heard])
        for tableau, heard in zip(dataset.tableaux, dataset.observed, strict=True)
    ]


def predict_outputs(
    grammar: Grammar, questions: Sequence[Question], *, quick: bool = False
) -> tuple[list[Prediction], int | None]:
    """A prediction for each form of each tableau, and the evaluations sampled, unless exact.

    If `quick`, they are only as fine as a run's scores.
    """
    tableaux = [question.tableau for question in questions]
    # Stochastic OT is exact only where a stack is small.
    apart = isinstance(grammar, Stochastic) and not quick
    groups = [[tableau] for tableau in tableaux] if apart else [tableaux]
    shares: list[Floats] = []
    sampled = None
    for group in filter(None, groups):
        stack = Stack(group, QUICK_EVALUATIONS if quick else EVALUATIONS)
        shares += stack.split(grammar.shares(stack))
        if not grammar.exact(stack):
            sampled = stack.evaluations
    answers = map(_answer, questions, shares)
    return [prediction for answer in answers for prediction in answer], sampled


def predict_ercs(grammar: Grammar, ercs: Sequence[tuple[Datum, float]]) -> list[Prediction]:
    """The chance that each bare ERC holds."""
    if not ercs:
        return []
    observations = Observations(ercs)
    columns = observations.observed.tolist(), observations.predicted(grammar).tolist()
    return [
        Prediction(datum.label, HOLDS, observed, predicted, frequency)
        for (datum, frequency), observed, predicted in zip(ercs, *columns, strict=True)
    ]


def log_likelihood(predictions: Iterable[Prediction]) -> float | None:
    """None if nothing was observed, or if something that was has no measurable chance."""
    heard = [prediction for prediction in predictions if prediction.frequency]
    if not heard or not all(prediction.predicted for prediction in heard):
        return None
    return sum(prediction.frequency * log(prediction.predicted) for prediction in heard)


def _answer(question: Question, shares: Floats) -> list[Prediction]:
    tableau = question.tableau
    in_full = any(_names_a_parse(datum) for datum, _ in question.heard)
    chances: dict[str, float] = defaultdict(float)
    for form, share in zip(
        tableau.candidates if in_full else tableau.overt, shares.tolist(), strict=True
    ):
        chances[form] += share
    counts: dict[str, float] = defaultdict(float)
    for datum, frequency in question.heard:
        counts[datum.mappings[0].candidate if in_full else str(datum.output)] += frequency
    tokens = sum(counts.values())
    return [
        Prediction(
            question.input,
            question.spellings.get(form, form),
            observed=counts[form] / tokens if tokens else None,
            predicted=min(chances[form], 1.0),
            frequency=counts[form],
        )
        for form in [*(chances | counts)]
    ]


def _names_a_parse(datum: Datum) -> bool:
    """Whether it was given with its hidden structure."""
    return not (datum.hidden or datum.word) and datum.mappings[0].candidate != datum.output
