from olsim.experiment.rebuilding import read_trajectory
from olsim.experiment.stored import read_scenario
from olsim.formats.files import StrPath
from olsim.learners.events.lexical import Recorded
from olsim.learners.lexical.spaces import space_of
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.study.explain import Cause, Explainer


def explain(
    run_id: int, question: str | None = None, *, at: int | None = None, db: StrPath = DEFAULT_DB
) -> list[Cause]:
    """The chains of logged causes behind a run's state after a step, by default the last.

    `question` is a ranking, "A >> B", a morpheme, or a morpheme and a feature, "baa length".
    Without one, every feature and every constraint's place is explained.
    """
    return ask(explainer_of(run_id, at, db), question)


def explainer_of(run_id: int, at: int | None, db: StrPath) -> Explainer:
    with open_log(db) as log:
        trajectory = read_trajectory(log, run_id)
        space = None
        if trajectory.having(Recorded):
            space = space_of(read_scenario(log, trajectory.run["condition_id"]).universe)
    return Explainer(trajectory, at, space)


def ask(explainer: Explainer, question: str | None) -> list[Cause]:
    return explainer.answer(question) if question else explainer.everything()
