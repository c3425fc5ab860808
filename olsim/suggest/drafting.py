"""From a table of paradigms, words or tableaux to the files of a scenario for it."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from olsim.formats.files import require_free
from olsim.formats.kinds import Kind
from olsim.formats.paradigms import read_paradigm
from olsim.formats.read import read_dataset
from olsim.formats.word_lists import read_word_list
from olsim.formats.write import as_tableaux, rows_csv, tableaux_csv
from olsim.ot.errors import OlsimError
from olsim.ot.paradigm_table import shown
from olsim.ot.systems.segments.inventory import Inventory
from olsim.ot.systems.segments.ipa import ipa_inventory
from olsim.scenario.word_files import IPA
from olsim.suggest import writing
from olsim.suggest.analysis import analyse
from olsim.suggest.findings import Account, paradigm_findings, word_list_findings
from olsim.suggest.phonotactics import gaps_in
from olsim.suggest.work import Effort


class Texts(NamedTuple):
    scenario: str
    table: str | None
    """For a file beside the scenario, if the source will not do as it is."""
    table_path: Path
    summary: str
    findings: Account
    notes: Sequence[str]


@dataclass(frozen=True)
class Drafter:
    path: Path
    """Where the scenario will be."""
    source: object
    sheet: str | None
    encoding: str | None
    symbols: Mapping[str, str]
    force: bool

    def draft(self, kind: Kind, work: Effort) -> Texts:
        if kind == "paradigm":
            return self._paradigm(work)
        return self._word_list() if kind == "words" else self._tableaux()

    def _paradigm(self, work: Effort) -> Texts:
        table = read_paradigm(self.source, sheet=self.sheet)
        beside = self._beside("cut")
        if not table.is_cut:
            require_free(beside, force=self.force)
        inventory = self._inventory(table.words())
        analysis = analyse(table, inventory, work)
        found = paradigm_findings(analysis, table)
        text = None
        if found.left_over or not (table.is_cut and self._file):
            kept = analysis.kept.table(table, inventory)
            stems = tuple(stem._replace(words=tuple(map(shown, stem.words))) for stem in kept.stems)
            text = rows_csv(replace(kept, stems=stems).as_rows())
        keys = self._keys("paradigm") if text is None else {"paradigm": beside.name}
        system = self._system(found)
        scenario = writing.paradigm_scenario(self.path.stem, self._origin, keys, system, found)
        return Texts(scenario, text, beside, found.verdict, found, table.notes)

    def _word_list(self) -> Texts:
        notes: list[str] = []
        counts = read_word_list(self.source, sheet=self.sheet, notes=notes)
        inventory = self._inventory(counts)
        gaps = gaps_in(list(map(inventory.read, counts)), inventory)
        found = word_list_findings(gaps, len(counts), inventory)
        beside = self._beside("words")
        keys = self._keys("overt") if self._file else {"overt": beside.name}
        table = None if self._file else rows_csv([["word", "count"], *counts.items()])
        system = self._system(found)
        scenario = writing.word_list_scenario(self.path.stem, self._origin, keys, system, found)
        summary = f"A list of {len(counts):,} words, for learning phonotactics."
        return Texts(scenario, table, beside, summary, found, notes)

    def _tableaux(self) -> Texts:
        dataset = read_dataset(self.source, sheet=self.sheet)
        beside = self._beside("tableaux")
        keys = self._keys("data") if self._file else {"data": beside.name}
        table = None if self._file else tableaux_csv(as_tableaux(dataset))
        scenario = writing.tableaux_scenario(self.path.stem, self._origin, keys, dataset)
        what = (
            f"{len(dataset.ercs):,} ERCs" if dataset.ercs else f"{len(dataset.tableaux):,} tableaux"
        )
        summary = f"{what} over {len(dataset.con)} constraints."
        return Texts(scenario, table, beside, summary, Account(0), dataset.notes)

    @property
    def _file(self) -> Path | None:
        return Path(self.source) if isinstance(self.source, str | os.PathLike) else None

    @property
    def _origin(self) -> str:
        return self._file.name if self._file else "a table"

    def _beside(self, what: str) -> Path:
        return self.path.with_name(f"{self.path.stem}-{what}.csv")

    def _keys(self, key: str) -> dict[str, Any]:
        """Those that read the source file from where the scenario is."""
        assert self._file is not None
        file = self._file.resolve()
        folder = self.path.resolve().parent
        near = file.is_relative_to(folder) or folder.is_relative_to(file.parent)
        name = Path(os.path.relpath(file, folder)) if near else file
        keys = {key: name.as_posix(), "sheet": self.sheet, "encoding": self.encoding}
        return {key: value for key, value in keys.items() if value}

    def _system(self, found: Account) -> dict[str, Any]:
        symbols = {**self.symbols, **{letter: letter for letter in found.unheard}}
        system = {"segments": IPA, "symbols": symbols, "gen": found.gen}
        return {key: value for key, value in system.items() if value}

    def _inventory(self, words: Iterable[str]) -> Inventory:
        try:
            return ipa_inventory(words, self.symbols)
        except OlsimError as error:
            cause, hint, _ = str(error).partition("define it under")
            advice = (
                "define it with --symbol 'Q=k', 'Q=k +round' or, to ignore it, 'Q='" if hint else ""
            )
            raise OlsimError(f"{self._origin}: {cause}{advice}") from None
