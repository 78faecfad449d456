"""What the handout's course map says of the term. Nothing about any one student is in it."""

from course.record import sheets
from course.record.deadlines import Deadlines
from course.record.store import Record
from course.record.term_file import number_of


def schedule(record: Record) -> str:
    """In Markdown; or "", if the term has every lesson, and no deadline, weight or late policy."""
    term, dates, points = record.term, Deadlines(record).dates, sheets.points(record.db)
    if not (term.lessons or dates or term.weights or term.daily):
        return ""
    most = {lesson: sum(points[lesson].values()) for lesson in sorted(sheets.lessons(record.db))}
    weights = {lesson: term.weights.get(number_of(lesson), most[lesson]) for lesson in most}
    lines = ["**This term**", "", "| Lesson to hand in | Deadline | Points | Share of the final mark |"]
    lines.append("|:--|:--|--:|--:|")
    for lesson, weight in weights.items():
        due = term.in_words(dates[lesson]) if lesson in dates else "Ask your instructor"
        share = round(100 * weight / (sum(weights.values()) or 1), 1)
        lines.append(f"| [{number_of(lesson)}]({lesson}.ipynb) | {due} | {most[lesson]:g} | {share:g}% |")
    rules = []
    if term.daily:
        limit = f", up to {term.at_most:g}%" * (term.at_most < 100)
        rules.append(
            f"Late work loses {term.daily:g}% of the lesson's points for each day or part of a day{limit}."
        )
        rules += [f"The first {term.grace:g} minutes cost nothing."] * bool(term.grace)
    rules += ["A lesson that you do not hand in counts as 0."] * term.missing_is_zero
    return "\n".join([*lines, "", " ".join(rules)]).strip()
