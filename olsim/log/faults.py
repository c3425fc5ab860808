"""Saying plainly what went wrong with a log, from what DuckDB says."""

import re

import duckdb

from olsim.formats.files import StrPath

_BUSY = ("lock on file", "being used by another", "already open", "file handle conflict")
_DAMAGE = (
    "Corrupt database file",
    "Could not read enough bytes",
    "Could not read all bytes",
    "not a valid DuckDB database file",
    "Failure while replaying WAL",
    "Corrupt WAL",
    "Failed to deserialize",
)
_CAUSES = {
    _DAMAGE: "is damaged or cut short ({text}); restore a copy, or give --db another",
    ("No space left", "File too large", "not enough space", "quota"): (
        "could not be written, because the disk is full. Finished runs are safe: "
        "free some space, keep any .wal file beside the log, and go on with olsim sweep --resume"
    ),
    ("Permission denied", "Read-only file system", "Access is denied"): (
        "cannot be written or read: permission denied; give --db a file in another folder"
    ),
    ("No such file or directory", "cannot find the path"): "is in a folder that does not exist",
    ("Out of Memory",): "needs more memory than there is for this; ask for less at a time",
    ("database file with version number",): "was saved by a newer DuckDB; upgrade duckdb",
}
_HOLDER = re.compile(r"(?:held|open) in\s+(?:.*[/\\])?(?P<program>.+?) \(PID (?P<pid>\d+)\)")


def is_busy(error: duckdb.Error) -> bool:
    return any(symptom in str(error) for symptom in _BUSY)


def is_damage(error: duckdb.Error) -> bool:
    return any(symptom in str(error).split("\n")[0] for symptom in _DAMAGE)


def holder(error: duckdb.Error) -> str:
    """Who has a busy log."""
    match = _HOLDER.search(str(error))
    return f"process {match['pid']} ({match['program']})" if match else "another program"


def explain(error: Exception, path: StrPath) -> str:
    text = str(error).split("\n")[0]
    for symptoms, cause in _CAUSES.items():
        if any(symptom in text for symptom in symptoms):
            return f"the log {path} {cause.format(text=text)}"
    return f"could not use the log {path}: {text}"
