"""The frozen log of each format. To freeze today's, just before its release:

python -m tests.log.formats
"""

import json
import lzma
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import olsim
from olsim.log.schema import FORMAT_VERSION

HERE = Path(__file__).parent
FROZEN = sorted(int(path.stem.removeprefix("format-")) for path in HERE.glob("format-*.json"))


def thaw(version, folder):
    path = folder / f"format-{version}.duckdb"
    path.write_bytes(lzma.decompress((HERE / f"format-{version}.duckdb.xz").read_bytes()))
    return path


def expected(version):
    return json.loads((HERE / f"format-{version}.json").read_text("utf-8"))


def columns(path, kind):
    """Those of each "BASE TABLE" or "VIEW", as the file itself has them."""
    sql = """SELECT table_name, list([column_name, data_type] ORDER BY ordinal_position)
        FROM information_schema.columns JOIN information_schema.tables USING (table_name)
        WHERE table_type = ? GROUP BY ALL ORDER BY ALL"""
    with duckdb.connect(path, read_only=True) as log:
        return {name: dict(pairs) for name, pairs in log.execute(sql, [kind]).fetchall()}


def fill(db):
    olsim.run("broihier-cycle", db=db)
    olsim.run("losing-track", ["conservative", "bcd"], noise=0.2, order="sampled", budget=50, db=db)
    olsim.run("merchant-online", db=db)
    olsim.run("merchant-l1-l2", db=db)
    olsim.run("pater-wlw", budget=20, db=db)
    olsim.run("metrical-stress", ["cd", "idl"], budget=10, db=db)
    olsim.sweep("broihier-cycle", ["conservative"], orders=5, summary_only=True, db=db)
    olsim.sweep("pater-wlw", orders=2, budget=50, summary_only=True, db=db)
    olsim.explore("broihier-cycle", "broihier", db=db)


def freeze():
    if FORMAT_VERSION in FROZEN:
        raise SystemExit(f"format {FORMAT_VERSION} is frozen, and its log is never made again")
    with TemporaryDirectory() as folder, chdir(folder):
        db = Path("olsim.duckdb")
        fill(db)
        runs = olsim.query("SELECT run_id FROM runs ORDER BY 1", db=db)
        facts = {
            "rows": {view: len(olsim.query(f'FROM "{view}"')) for view in columns(db, "VIEW")},
            "hierarchies": [str(olsim.replay(run["run_id"]).hierarchy) for run in runs],
        }
        (HERE / f"format-{FORMAT_VERSION}.duckdb.xz").write_bytes(lzma.compress(db.read_bytes()))
    (HERE / f"format-{FORMAT_VERSION}.json").write_text(json.dumps(facts, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    freeze()
