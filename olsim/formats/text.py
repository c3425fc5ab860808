"""From a file to text."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from pathlib import Path

from olsim.formats.files import StrPath, read_input
from olsim.ot.errors import OlsimError, TooLargeError

MAX_BYTES = 200_000_000

_WINDOWS = "cp1252"
_ENCODINGS = ["ascii", "utf_8", "utf_16", _WINDOWS]
_EXAMPLES = "such as mac_roman or cp1250"
_WORD_BEYOND_ASCII = re.compile(r"[^\s,;]{0,20}[^\x00-\x7f][^\s,;]{0,20}")


@dataclass
class Decoder:
    """How to read files that are not in Unicode, and what has been assumed of those read so far."""

    encoding: str | None = None
    notes: list[str] = field(default_factory=list)
    files: int = 0


_decoder: ContextVar[Decoder] = ContextVar("decoder")


@contextmanager
def decoding(encoding: str | None) -> Iterator[Decoder]:
    """Every reader that is called inside this block takes the encoding, and adds to the notes.

    With no encoding, that of an enclosing block holds.
    """
    encoding = encoding or _decoder.get(Decoder()).encoding
    try:
        b"\0".decode(encoding or _WINDOWS, "ignore")
    except (LookupError, ValueError):
        raise OlsimError(f"unknown encoding '{encoding}'; give one {_EXAMPLES}") from None
    token = _decoder.set(Decoder(encoding))
    try:
        yield _decoder.get()
    finally:
        _decoder.reset(token)


def read_bytes(path: StrPath) -> bytes:
    if Path(path).is_dir():
        raise OlsimError(f"{path} is a folder; give a file")
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            raise TooLargeError(f"{path} is over {MAX_BYTES // 10**6} MB, which is the limit")
        return read_input(Path(path))
    except OSError as error:
        raise OlsimError(f"{path}: {error.strerror}") from error


def read_text(path: StrPath) -> str:
    return decode(read_bytes(path), str(path))


def decode(data: bytes, name: str) -> str:
    """The text, with every line ending as "\\n"."""
    from charset_normalizer import from_bytes

    decoder = _decoder.get(Decoder())
    decoder.files += 1
    # Phonetic notation looks like noise to the library's scoring, so the strictest fit wins.
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    text = "\0" if match is None else str(match)
    found = None if match is None or "\0" in text else match.encoding
    if decoder.encoding and found in (None, _WINDOWS):
        text = _as_told(data, name, decoder.encoding)
    elif found == _WINDOWS:
        decoder.notes.append(
            f"{name} is not UTF-8, so it was read as Windows-1252. If '{_sample(text)}' looks "
            f"wrong, give its --encoding, {_EXAMPLES}."
        )
    elif found == "utf_8" and not codecs.lookup(decoder.encoding or found).name.startswith("utf-8"):
        decoder.notes.append(f"{name} is UTF-8, and was read as that, not as {decoder.encoding}.")
    if "\0" in text:
        raise OlsimError(
            f"{name} is not text in UTF-8, Windows-1252, or UTF-16 with a byte-order mark; "
            f"save it as UTF-8 text, or give its --encoding, {_EXAMPLES}"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _as_told(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = len(data[: error.start + 1].splitlines())
        raise OlsimError(
            f"{name}, line {line}: the byte {data[error.start]:#04x} is not {encoding}"
        ) from None


def _sample(text: str) -> str:
    word = _WORD_BEYOND_ASCII.search(text)
    return word[0] if word else ""
