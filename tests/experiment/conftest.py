import importlib
import sys

import pytest

WARY = '''
import olsim
from olsim.learners.cd import ConstraintDemotion


class Doubted(olsim.Event):
    reason: str


class Wary(ConstraintDemotion):
    """Revises only on every so many errors."""

    events = (Doubted,)

    class Options(olsim.Options):
        patience: int = 1

    def revise(self, state, datum, errors, chance):
        doubts = state.recall("doubts") + 1
        yield olsim.Remembered("doubts", doubts % self.options.patience)
        if doubts < self.options.patience:
            yield Doubted(errors[0].pair)
        else:
            yield from super().revise(state, datum, errors, chance)
'''


class PlugIn:
    """The file wary.py, in the current folder."""

    def __init__(self, folder):
        self.path = folder / "wary.py"
        self.write(WARY)

    def write(self, text):
        self.path.write_text(text)
        sys.modules.pop("wary", None)
        importlib.invalidate_caches()

    def edit(self):
        self.write(WARY.replace("doubts < self.options.patience", "doubts < 0"))


@pytest.fixture
def wary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    yield PlugIn(tmp_path)
    sys.modules.pop("wary", None)
