from olsim.api.results import Rows
from olsim.formats.files import StrPath
from olsim.log.connection import DEFAULT_DB, open_log
from olsim.log.queries import column_names, execute
from olsim.log.sql import value

_FROM_PRAAT = """SELECT bool_or(contains(document, '"notation":"praat"')) FROM log_experiments"""


def query(query: str, /, *, db: StrPath = DEFAULT_DB, **parameters: object) -> Rows:
    """Run SQL, a named query or a .sql file on the log, read-only. `.df()` gives a data frame."""
    with open_log(db) as log:
        notation = "praat" if value(log, _FROM_PRAAT) else "plain"
        with execute(log, query, parameters) as cursor:
            return Rows(column_names(cursor), cursor.fetchall(), notation)
