from dataclasses import asdict, dataclass
from typing import Any

from olsim.formats.files import StrPath, require_free
from olsim.ot.errors import OlsimError, unknown
from olsim.scenario import Document
from olsim.sim.explore import hunt as hunting
from olsim.sim.explore.saving import save
from olsim.sim.sweep.plan import LearnerSpec, named_learner


@dataclass(frozen=True)
class Hunt:
    learner: str
    property: str
    found: bool
    scenario: str | None
    """The path of the saved counterexample."""
    counterexample: Document | None

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def hunt(
    learner: LearnerSpec,
    property: str = "converges",
    *,
    tries: int = 3000,
    seed: int = 0,
    output: StrPath | None = None,
    force: bool = False,
) -> Hunt:
    """Search for a small problem on which a learner lacks a property, shrink it, and save it.

    The properties are "converges" (on consistent data, in any order), "order-independent" and
    "max-r". The scenario is saved to `output`, or under a new name in the current folder.
    """
    name, kind = named_learner(learner)
    if property not in hunting.PROPERTIES:
        raise OlsimError(unknown("property", property, hunting.PROPERTIES))
    if tries < 1:
        raise OlsimError("tries must be 1 or more")
    if output is not None:
        require_free(output, force=force)
    if (document := hunting.hunt(name, kind, property, tries, seed)) is None:
        return Hunt(name, property, False, None, None)
    path = save(document, output, f"{name}-{property}-counterexample", force=force)
    return Hunt(name, property, True, str(path.absolute()), document)
