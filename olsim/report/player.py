"""A timeline of runs side by side. The page's script only swaps in what is worked out here."""

from dataclasses import dataclass
from typing import NamedTuple

from markupsafe import Markup

from olsim.learners.events.ranking import Dropped, Erred, Stored
from olsim.log.excerpt import covering
from olsim.log.trajectory import Trajectory
from olsim.report.comparison import Comparison
from olsim.report.contents import Row
from olsim.report.frames import Frame, Framer
from olsim.report.moments import moments
from olsim.report.sampling import REVISIONS, steps_by_interest

MAX_STEPS = 400
_FEWEST_STEPS = 6


class Lane(NamedTuple):
    """One run. Places count the steps that the page holds, from 0."""

    label: str
    run: Row
    frames: list[list[int]]
    """At each place, the numbers of its pieces."""
    end: int
    revisions: list[int]
    """Where it changed its strata or its lexicon."""
    other_work: list[int]
    """Where it erred, or changed its ERCs."""


@dataclass(frozen=True)
class Player:
    id: str
    steps: list[int]
    pieces: list[Markup]
    lanes: list[Lane]
    revisions_left_out: int
    """Steps with a revision that the page does not hold."""
    parts = Frame._fields

    @property
    def first_step_left_out(self) -> int | None:
        return next((place for place, step in enumerate(self.steps) if place != step), None)

    @property
    def script_data(self) -> dict[str, object]:
        return {
            "steps": self.steps,
            "parts": self.parts,
            "frames": [lane.frames for lane in self.lanes],
            "revisions": sorted({place for lane in self.lanes for place in lane.revisions}),
            "marks": [sorted({*lane.revisions, *lane.other_work}) for lane in self.lanes],
        }


def player(id: str, comparison: Comparison, budget: int) -> Player:
    """With as many of the most telling steps as fit in about `budget` characters."""
    trajectories = comparison.trajectories
    wanted = steps_by_interest(trajectories, MAX_STEPS)
    reels = [_Reel(comparison, trajectory, wanted) for trajectory in trajectories]
    needed = max(len({0, *(t.last for t in trajectories)}), _FEWEST_STEPS)
    pieces = _Pieces()
    frames: dict[int, list[list[int]]] = {}
    for step in wanted:
        if pieces.size > budget and len(frames) >= needed:
            break
        frames[step] = [list(map(pieces.number, reel.frame(step))) for reel in reels]
    steps = sorted(frames)

    def places(numbers: list[int]) -> list[int]:
        among = set(numbers)
        return [place for place, step in enumerate(steps) if step in among]

    lanes = [
        Lane(
            label,
            t.run,
            frames=[frames[step][i] for step in steps],
            end=steps.index(t.last),
            other_work=places(t.having(Erred, Stored, Dropped)),
            revisions=places(t.having(*REVISIONS)),
        )
        for i, (label, t) in enumerate(zip(comparison.labels, trajectories, strict=True))
    ]
    revised = {step for t in trajectories for step in t.having(*REVISIONS)}
    return Player(id, steps, list(pieces.numbers), lanes, len(revised - frames.keys()))


class _Pieces:
    """Each distinct piece, numbered as it comes."""

    def __init__(self) -> None:
        self.numbers: dict[Markup, int] = {}
        self.size = 0

    def number(self, piece: Markup) -> int:
        if piece not in self.numbers:
            self.numbers[piece] = len(self.numbers)
            self.size += len(piece)
        return self.numbers[piece]


class _Reel:
    """A run's frames, each drawn when it is asked for."""

    def __init__(self, comparison: Comparison, trajectory: Trajectory, steps: list[int]) -> None:
        own = sorted(step for step in steps if step <= trajectory.last)
        trajectory = covering(comparison.log, trajectory, own)
        self.moments = dict(zip(own, moments(trajectory, own), strict=True))
        self.framer = Framer(trajectory, comparison.scenario(trajectory))
        self.ended = self.framer.ended(self.moments[trajectory.last])

    def frame(self, step: int) -> Frame:
        return self.framer(self.moments[step]) if step in self.moments else self.ended
