from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from olsim.api.grammar_source import Source, grammar_source
from olsim.api.results import Rows
from olsim.api.tableau import Evaluation
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB
from olsim.ot.gen import Listed
from olsim.ot.grammars.predictions import (
    COLUMNS,
    Prediction,
    Question,
    log_likelihood,
    predict_ercs,
    predict_outputs,
)
from olsim.report import notebook, tables
from olsim.scenario import Scenario
from olsim.study.questions import Questions
from olsim.study.shares import candidate_shares


@dataclass(frozen=True)
class Predictions:
    """What a grammar gives for each input. A notebook shows it as a table."""

    grammar: str
    """Where it is from, and how it decides."""
    predictions: Rows
    """`input`, `output`, and its `observed` and `predicted` shares. A test item has no observed."""
    log_likelihood: float | None
    """None if nothing was observed, or if something that was has no measurable chance."""
    exact: bool
    evaluations: int | None
    """Unless they are exact, how many evaluations of an input its shares were estimated from."""
    notes: list[str]
    _source: Source = field(repr=False, compare=False)
    _questions: dict[str, Question] = field(repr=False, compare=False)

    @classmethod
    def of(cls, source: Source, tests: Iterable[Question] = (), *, quick: bool = False) -> Self:
        """For the source's data, for any `tests`, and for what it lists and never hears.

        If `quick`, for the data alone, and only as finely as a run is scored.
        """
        grammar = source.state.grammar
        source.scenario.universe.gen.require_candidates_for(grammar.strategy)
        own = Questions(source.scenario, source.state.lexicon)
        questions: dict[str, Question] = {}
        unheard = [] if quick else [*tests, *own.tests(), *own.unheard()]
        for question in [*own.heard(), *unheard]:
            questions.setdefault(question.input, question)
        found, sampled = predict_outputs(grammar, list(questions.values()), quick=quick)
        if not isinstance(source.scenario.universe.gen, Listed):
            found = list(filter(_happens, found))  # nobody asked about the rest of Gen
        found += predict_ercs(grammar, [(d, count) for d, count in own.data if d.input is None])
        rows = Rows(COLUMNS, [prediction[: len(COLUMNS)] for prediction in found])
        notes = [*source.scenario.notes, *source.notes, *own.notes]
        return cls(
            source.description,
            rows,
            None if own.unmet() else log_likelihood(found),
            exact=sampled is None,
            evaluations=sampled,
            notes=notes,
            _source=source,
            _questions=questions,
        )

    @property
    def scenario(self) -> Scenario:
        return self._source.scenario

    def tableau(self, input: str) -> Evaluation:
        """The tableau behind an input or a word, whether or not it is among the predictions."""
        scenario = self.scenario
        state = self._source.state
        question = self._questions.get(input) or Questions(scenario, state.lexicon).named(input)
        observed = candidate_shares(question.heard)
        return Evaluation.of(question.tableau, state.grammar, scenario.universe.con, None, observed)

    def as_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def _repr_html_(self) -> str:
        shown = self.predictions[: notebook.ROWS]
        more = tables.more(len(self.predictions) - len(shown), "more row")
        return notebook.html(
            ("predictions", shown, more), notation=self.scenario.universe.con.notation
        )


def predict(
    source: object = None,
    *,
    run: int | None = None,
    test: StrPath | Sequence[str] | None = None,
    hierarchy: str | None = None,
    db: StrPath = DEFAULT_DB,
    **keys: Any,
) -> Predictions:
    """The share of each output of each input, under a logged or a given grammar.

    The grammar is that of a `run`; or `hierarchy`; or the one in `source`, a file or scenario; or
    else that of the latest run of `source`, or of any. `test` is a file or a list of more inputs.
    `keys` are scenario keys, such as `values`, `strategy` and `evaluation_noise`.
    """
    found = grammar_source(source, run=run, hierarchy=hierarchy, db=db, keys=keys)
    if test is None:
        return Predictions.of(found)
    return Predictions.of(found, Questions(found.testing(test), found.state.lexicon).tests())


def _happens(prediction: Prediction) -> bool:
    return bool(prediction.predicted or prediction.frequency)
