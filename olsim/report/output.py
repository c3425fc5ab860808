"""Where a page or a figure may be written."""

from collections.abc import Sequence
from pathlib import Path

from olsim.formats.files import StrPath, require_free
from olsim.ot.errors import OlsimError


def require_output(output: StrPath, suffixes: Sequence[str], *, force: bool) -> None:
    """Refuse before any work is done."""
    path = Path(output)
    require_free(path, force=force)
    if path.suffix.lower() not in suffixes:
        raise OlsimError(f"end the name {output} in {' or '.join(suffixes)}")
