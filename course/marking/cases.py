"""What each question's verdicts come to. A mark is entered only if nobody disagrees, or the instructor decides."""

from dataclasses import dataclass, replace

from course.marking.dealing import answer_to
from course.marking.ledger import Entry, Ledger, Question, Verdict
from course.notebooks.outcomes import exercise_of
from course.record import sheets
from course.record.facts import HandMark
from course.record.ids import called
from course.record.sheets import Sheet


@dataclass
class Case:
    label: str
    question: Question
    who: str
    points: float
    verdicts: list[Verdict]  # each marker's latest
    sheets: dict[str, Sheet]  # by student; none once another answer counts
    entry: Entry
    marked: bool  # whatever answer counts now has a mark

    @property
    def scores(self) -> dict[str, float]:
        return {verdict.marker: verdict.score(self.points) for verdict in self.verdicts}

    @property
    def fresh(self) -> list[Verdict]:
        return [verdict for verdict in self.verdicts if verdict.key not in self.entry.weighed]

    @property
    def disputed(self) -> bool:
        if self.entry.decided:
            differ = any([verdict.score(self.points)] != self.entry.scores for verdict in self.fresh)
        else:
            differ = len(set(self.scores.values())) > 1
        return differ and bool(self.sheets)

    @property
    def stale(self) -> bool:
        return bool(self.verdicts) and not self.sheets and not self.marked

    def __str__(self) -> str:
        given = ", ".join(f"{marker} {score:g}" for marker, score in self.scores.items())
        yours = " and ".join(f"{score:g}" for score in self.entry.scores)
        stands = f" Your {yours} stands." if self.entry.decided else " It stays blank."
        where = f"{self.label}  {self.who}, {exercise_of(self.question.cell)}"
        return f"{where}: {given}." + stands * self.disputed


def cases(ledger: Ledger) -> list[Case]:
    record, latest = ledger.record, ledger.latest()
    marked, points = sheets.read(record.db), sheets.points(record.db)
    found = []
    for label, question in ledger.questions.items():
        lesson, cell = question.lesson, question.cell
        if cell not in points[lesson]:  # an update has taken the exercise away
            continue
        theirs = {seat.student: marked[seat.student, lesson] for seat in ledger.seats(question)}
        current = {seat.student: theirs[seat.student] for seat in ledger.current(question)}
        verdicts, entry = list(latest[label].values()), ledger.entries.get(label, Entry())
        if current and (scores := _scores(current, cell)) != entry.scores:  # typed, or cleared, in Formgrader
            entry = Entry(scores, entry.comment, bool(scores), [verdict.key for verdict in verdicts])
        who = " and ".join(called(record.people[student]) for student in theirs) or "work that is set aside"
        has_mark = not theirs or bool(_scores(theirs, cell))
        found.append(Case(label, question, who, points[lesson][cell], verdicts, current, entry, has_mark))
    return sorted(found, key=lambda case: (case.question.lesson, case.who, case.question.cell))


def _scores(by_student: dict[str, Sheet], cell: str) -> list[float]:
    marks = [sheet.marking.marks.get(cell, HandMark()) for sheet in by_student.values()]
    return sorted({mark.score for mark in marks if mark.score is not None and not mark.unconfirmed})


def take_in(ledger: Ledger, verdicts: list[Verdict]) -> None:
    """Keep the verdicts, and make the gradebook follow all that are kept."""
    # First, since a mark that has been typed in Formgrader settles only the verdicts that came before it.
    ledger.entries.update({case.label: case.entry for case in cases(ledger)})
    ledger.verdicts.update({verdict.key: verdict for verdict in verdicts})
    for case in cases(ledger):
        if not case.verdicts or not case.sheets:
            continue
        if not case.entry.decided:
            agreed = [] if case.disputed else case.verdicts
            _enter(ledger, case, agreed[0].score(case.points) if agreed else None, agreed)
        elif case.fresh and not case.disputed:
            decide(ledger, case, case.entry.scores[0])


def decide(ledger: Ledger, case: Case, score: float | None) -> None:
    """Enter the instructor's choice of mark. With None, whatever is in the gradebook stands."""
    case.entry = replace(case.entry, decided=True, weighed=[verdict.key for verdict in case.verdicts])
    if score is None:
        ledger.entries[case.label] = case.entry
    else:
        gave_it = [verdict for verdict in case.verdicts if verdict.score(case.points) == score]
        _enter(ledger, case, score, gave_it or case.verdicts)


def _enter(ledger: Ledger, case: Case, score: float | None, verdicts: list[Verdict]) -> None:
    """A comment that was typed in Formgrader stays, above the markers'."""
    record, cell, old = ledger.record, case.question.cell, case.entry
    comment = "\n\n".join(dict.fromkeys(filter(None, map(_comment, verdicts))))
    new = replace(old, scores=[] if score is None else [score], comment=comment)
    for student, sheet in case.sheets.items():
        marks, comments = sheet.marking.marks, sheet.marking.comments
        if _scores({student: sheet}, cell) != new.scores:
            marks[cell] = HandMark(score, marks.get(cell, HandMark()).extra)
        elif comment == old.comment:
            continue
        typed = comments.get(answer_to(cell), "")
        if comment != old.comment or not typed:
            comments[answer_to(cell)] = f"{typed.replace(old.comment, '').strip()}\n\n{comment}".strip()
        sheets.write(record.db, record.people[student], case.question.lesson, sheet)
    ledger.entries[case.label] = case.entry = new


def _comment(verdict: Verdict) -> str:
    levels = [f"{name} {level} of {verdict.tops[name]}." for name, level in verdict.levels.items()]
    return f"{' '.join(levels) * (len(levels) > 1)}\n{verdict.comment}".strip()
