"""The scenarios and queries that ship with olsim."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel has these folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "scenarios").is_dir() else _PACKAGE.parent


def scenarios() -> dict[str, Path]:
    return _by_name("scenarios/*.toml")


def queries() -> dict[str, Path]:
    return _by_name("analysis/*.sql")


def _by_name(pattern: str) -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in _ROOT.glob(pattern)))
