"""From a file to text."""

from math import inf
from pathlib import Path

from olsim.formats.files import StrPath
from olsim.ot.errors import OlsimError, TooLargeError

MAX_BYTES = 200_000_000

_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


def read_bytes(path: StrPath) -> bytes:
    if Path(path).is_dir():
        raise OlsimError(f"{path} is a folder; give a file")
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise TooLargeError(f"{path} is over {MAX_BYTES // 10**6} MB, which is the limit")
        return Path(path).read_bytes()
    except OSError as error:
        raise OlsimError(f"{path}: {error.strerror}") from error


def decode(data: bytes, name: str) -> str:
    """The text, with every line ending as "\\n"."""
    from charset_normalizer import from_bytes

    # Phonetic notation looks like noise to the library's scoring, so the strictest fit wins.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise OlsimError(
            f"{name} is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark; "
            "save it as UTF-8 text"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: StrPath) -> str:
    return decode(read_bytes(path), str(path))
