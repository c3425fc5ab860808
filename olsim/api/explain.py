from collections.abc import Iterator

from olsim.experiment.rebuilding import read_trajectory
from olsim.experiment.stored import read_scenario
from olsim.formats.files import StrPath
from olsim.learners.events.lexical import Recorded
from olsim.learners.lexical.spaces import space_of
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.study.explain import Cause, Explainer


class Causes(list[Cause]):
    """Chains of causes. Printed, or in a notebook, they are a tree."""

    def __repr__(self) -> str:
        return "\n".join(line for cause in self for line in _lines(cause)) or "[]"


def explain(
    run_id: int, question: str | None = None, *, at: int | None = None, db: StrPath = DEFAULT_DB
) -> Causes:
    """The chains of logged causes behind a run's state after a step, by default the last.

    `question` is a ranking, "A >> B", a morpheme, or a morpheme and a feature, "baa length".
    Without one, every feature and every constraint's place is explained.
    """
    return Causes(ask(explainer_of(run_id, at, db), question))


def explainer_of(run_id: int, at: int | None, db: StrPath) -> Explainer:
    with open_log(db) as log:
        trajectory = read_trajectory(log, run_id)
        space = None
        if trajectory.having(Recorded):
            space = space_of(read_scenario(log, trajectory.run["condition_id"]).universe)
    return Explainer(trajectory, at, space)


def ask(explainer: Explainer, question: str | None) -> list[Cause]:
    return explainer.answer(question) if question else explainer.everything()


def _lines(cause: Cause) -> Iterator[str]:
    yield cause.text + cause.when
    for number, reason in enumerate(cause.because, 1):
        branch, trunk = ("└── ", "    ") if number == len(cause.because) else ("├── ", "│   ")
        first, *rest = _lines(reason)
        yield branch + first
        yield from (trunk + line for line in rest)
