"""What evolve found, on the screen."""

from collections.abc import Mapping

from rich.table import Table

from olsim.api.evolve import Evolution
from olsim.cli.output import show, table
from olsim.study.generations import ExactChain, Lineage, headline, some_of
from olsim.study.wording import listed, percent

_GENERATIONS_SHOWN = 12
_LANGUAGES_SHOWN = 4
_MOST_STARTS = 40
_MOST_PASSAGES = 30
_TINY = 1e-9
"""What is listed can happen, so it is never shown as 0%."""


def show_evolution(found: Evolution) -> None:
    show(found.title, headline(found.learners), "")
    for lineage in found.learners:
        show(_generations(lineage), "")
        if lineage.exact:
            _show_exact(lineage.exact)
    starts = list(found.learners[0].survival)
    if len(starts) > 1:
        rows = [
            [start, *(_share(lineage.survival.get(start)) for lineage in found.learners)]
            for start in starts[:_MOST_STARTS]
        ]
        show("How many of the last generation still have each first language:")
        show(table(["language", *(lineage.label for lineage in found.learners)], rows), "")
        if len(starts) > _MOST_STARTS:
            show(f"And {len(starts) - _MOST_STARTS:,} more; --json has them all.\n")
    last = [lineage.generations[-1].languages for lineage in found.learners]
    named = {name for languages in last for name in list(languages)[:_LANGUAGES_SHOWN]}
    for name, changes in found.changes.items():
        if name in named:
            show(f"Language {name} differs from its start in {changes}.")


def _generations(lineage: Lineage) -> Table:
    header = [f"{lineage.label}: generation", "runs", "keep their language", "95% interval"]
    if lineage.exact:
        header.append("exact")
    rows = []
    for generation in some_of(lineage.generations, _GENERATIONS_SHOWN):
        row = [
            str(generation.generation),
            f"{generation.runs:,}",
            percent(generation.same_mapping / generation.runs),
            " to ".join(map(percent, generation.interval or ())),
        ]
        if lineage.exact:
            row.append(_share(lineage.exact.same_mapping[generation.generation - 1]))
        shares = {name: runs / generation.runs for name, runs in generation.languages.items()}
        rows.append([*row, _commonest(shares)])
    return table([*header, "languages"], rows)


def _show_exact(exact: ExactChain) -> None:
    rows = [[source, _commonest(targets)] for source, targets in exact.passages.items()]
    show(table(["a teacher of", "yields, exactly"], rows[:_MOST_PASSAGES]))
    if len(rows) > _MOST_PASSAGES:
        show(f"And {len(rows) - _MOST_PASSAGES:,} more, in the view `passages`.")
    show(f"Never left: {', '.join(exact.absorbing) or 'none'}.")
    if exact.settles:
        show(f"In the long run: {_commonest(exact.settles)}.\n")
    else:
        show("The long run is not known: learners of a mixed language have too many states.\n")


def _commonest(shares: Mapping[str, float]) -> str:
    return listed([f"{name} ({percent(max(share, _TINY))})" for name, share in shares.items()])


def _share(share: float | None) -> str:
    return "" if share is None else percent(share)
