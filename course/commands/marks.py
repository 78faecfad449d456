"""`course marks`: take in the files that the markers saved, and settle the marks that differ."""

import argparse
from pathlib import Path
from statistics import mean

from course.classroom.editing import editing, publish
from course.marking.cases import Case, cases, decide, take_in
from course.marking.ledger import Ledger
from course.marking.overview import overview
from course.marking.returns import Return, read_return
from course.record.summary import listed, news
from course.record.upkeep import settle
from course.terminal import Refusal, printable

MEAN, MINE = "mean", "mine"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", type=Path, metavar="FILE", help="saved files, or a folder of them")
    add(
        "--use", metavar="NAME", help=f"where marks differ, take this marker's; or `{MEAN}`; or keep `{MINE}`"
    )
    add("--memo", action="append", metavar="LABEL", help="with --use: only this one; give it again for more")
    add("--classroom", type=Path, default=Path("classroom"), metavar="DIR", help="default: classroom")


def run(arguments: argparse.Namespace) -> int:
    if arguments.memo and not arguments.use:
        raise Refusal("--memo goes with --use, which says whose mark that memo gets.")
    with editing(arguments.classroom) as record:
        ledger = Ledger(record)
        try:
            returns = [read_return(path, ledger) for given in arguments.files for path in _files(given)]
        except Refusal as refusal:
            raise Refusal(f"{printable(str(refusal))} Nothing was taken in.") from refusal
        changes = settle(record).changes  # those made in Formgrader are not the markers' doing
        record.begin()
        known, before = set(ledger.verdicts), ledger.latest()
        take_in(ledger, [verdict for one in returns for verdict in one.verdicts])
        lines = [line for one in returns for line in _account(one, known, ledger)]
        lines += listed(
            "Changed by their marker:",
            [
                f"{case.label}  {case.who}: {new.marker} gave {old.score(case.points):g}, and now "
                f"{new.score(case.points):g}{', with another comment' * (old.comment != new.comment)}."
                for case in cases(ledger)
                for new in case.verdicts
                if (old := before[case.label].get(new.marker, new)) != new
            ],
        )
        cause = "the markers' files were taken in"
        if arguments.use:
            lines.append(f"{_use(ledger, arguments.use, arguments.memo)} settled.")
            cause = f"you chose --use {arguments.use}"
        changes += publish(record, cause, outside=cause).changes
        lines += ["", *news(record, changes)]
        found = overview(record)
    for advice, held in found.held.items():
        lines += listed(advice, held)
    for lesson, agreed in found.agreement.items():
        progress = (f"{one.name} {one.marked} of {one.marked + one.waiting}" for one in agreed.markers)
        lines += [f"{lesson}: {', '.join(progress)}.", *[f"  {agreed}"] * bool(agreed.compared)]
    print(
        "\n".join(map(printable, lines)).strip() or "Nothing has gone to a marker. `course sheets` does that."
    )
    return 0


def _files(given: Path) -> list[Path]:
    if not given.exists():
        raise Refusal(f"{given} doesn't exist.")
    if not (files := sorted(given.glob("[!.]*.json")) if given.is_dir() else [given]):
        raise Refusal(f"{given} has no .json file.")
    return files


def _account(one: Return, known: set[str], ledger: Ledger) -> list[str]:
    latest = ledger.latest()
    older = [verdict for verdict in one.verdicts if latest[verdict.label][one.marker] != verdict]
    new = sum(verdict.key not in known and verdict not in older for verdict in one.verdicts)
    counts = {
        "taken in before": len(one.verdicts) - len(older) - new,
        "older than their marks in another file, which stand": len(older),
        f"unfinished, and left out ({', '.join(one.unfinished)})": len(one.unfinished),
    }
    said = "".join(f"; {count} {what}" for what, count in counts.items() if count)
    return [f"{one.path.name}, from {one.marker}: {new} new{said}.", *(f"  {why}" for why in one.refused)]


def _use(ledger: Ledger, choice: str, labels: list[str] | None) -> int:
    """Settle those memos, or all that are in dispute and have such a mark."""
    marked = {case.label: case for case in cases(ledger) if case.sheets and case.verdicts}

    def on_offer(case: Case) -> dict[str, float | None]:
        offered: dict[str, float | None] = {name.casefold(): score for name, score in case.scores.items()}
        offered[MEAN] = round(mean(case.scores.values()), 2)
        return offered | ({MINE: None} if case.entry.decided else {})

    wanted = choice.casefold()
    chosen = labels or [label for label, case in marked.items() if case.disputed and wanted in on_offer(case)]
    if not chosen and any(case.disputed for case in marked.values()):
        raise Refusal(f"No memo whose marks differ has a mark from {choice!r}. Nothing was changed.")
    for label in chosen:
        if not (case := marked.get(label)):
            raise Refusal(f"No marked memo that still counts has the label {label!r}. Nothing was changed.")
        if wanted not in on_offer(case):
            raise Refusal(f"For {label}, --use takes {' or '.join(on_offer(case))}. Nothing was changed.")
        decide(ledger, case, on_offer(case)[wanted])
    return len(chosen)
