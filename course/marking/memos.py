"""A memo as a marker reads it. Students' code can shape the display that it comes from, so only text is kept."""

import json
from collections import defaultdict
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path

from course.record.facts import Seat
from course.record.store import Record

REVIEW = "memo-review"  # the class of the display, in a test cell's output
LONGEST = 60_000  # characters of a display, or of a cell, that are read
CUT = "[The rest is too long to show.]"

Cells = dict[str, dict]  # a notebook's, by nbgrader's id or else their own


@dataclass
class Review:
    """`facts` is a table, with its headings first. Each paragraph of `prose` has a heading, or ""."""

    facts: list[list[str]] = field(default_factory=list)
    prose: list[list[str]] = field(default_factory=list)
    checklist: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        table = "\n".join(" | ".join(row) for row in self.facts)
        return "\n\n".join([table, *(" ".join(filter(None, paragraph)) for paragraph in self.prose)])


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.review, self.found = Review(), False
        self.into, self.at = [""], 0  # where the next text goes

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        review = self.review
        self.found |= REVIEW in (dict(attrs).get("class") or "").split()
        if tag == "tr":
            review.facts.append([])
        elif tag in ("td", "th") and review.facts:
            self._begin(review.facts[-1])
        elif tag == "p":
            review.prose.append([""])
            self._begin(review.prose[-1])
        elif tag == "b" and self.into == ["", ""]:
            self.at = 0
        elif tag == "ol" and review.prose and not review.checklist:  # the paragraph before it introduces it
            review.prose.pop()
        elif tag == "li":
            self._begin(review.checklist)

    def handle_endtag(self, tag: str) -> None:
        self.at = len(self.into) - 1

    def handle_data(self, data: str) -> None:
        self.into[self.at] += data

    def _begin(self, texts: list[str]) -> None:
        texts.append("")
        self.into, self.at = texts, len(texts) - 1


def reviews_in(outputs: list[dict]) -> list[Review]:
    found = []
    for output in outputs:
        if REVIEW in (markup := "".join(output.get("data", {}).get("text/html", ""))):
            reader = _Reader()
            reader.feed(markup[:LONGEST])
            review = reader.review
            for texts in (*review.facts, *review.prose, review.checklist):
                texts[:] = [" ".join(text.split()) for text in texts]
            review.prose += [["", CUT]] * (len(markup) > LONGEST)
            found += [review] * reader.found
    return found


def reviews(cells: Cells) -> list[Review]:
    tests = (cell for name, cell in cells.items() if name.startswith("test-"))
    return [review for cell in tests for review in reviews_in(cell.get("outputs", []))]


def cells_of(path: Path) -> Cells:
    cells = json.loads(path.read_bytes())["cells"] if path.is_file() else []
    return {
        cell["metadata"].get("nbgrader", {}).get("grade_id") or cell.get("id", ""): cell for cell in cells
    }


def source_of(cells: Cells, name: str) -> str:
    source = "".join(cells.get(name, {}).get("source", ""))
    return source[:LONGEST] + f"\n{CUT}" * (len(source) > LONGEST)


def pieces_of_work(record: Record, lesson: str) -> list[list[Seat]]:
    """The graded seats of a lesson, with a group's members together."""
    together = defaultdict(list)
    for seat in record.seats.values():
        if seat.lesson == lesson and not seat.reason:
            attempt = record.attempts[seat.attempt]
            together[attempt.notebook, attempt.last_seen.entry, *sorted(attempt.seen)].append(seat)
    return list(together.values())
