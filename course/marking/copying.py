"""Find memos whose prose is nearly the same. It is evidence for a person to weigh, and changes no mark."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from course.marking.memos import Cells, cells_of, pieces_of_work, reviews, source_of
from course.notebooks.lesson import WORK, kind_of
from course.record.copies import in_nbgrader
from course.record.ids import called
from course.record.store import Record

RUN = 3  # words in a row
ALIKE = 0.5  # the share of the shorter memo's runs that the other must have
FEWEST = 30  # runs in common: honest answers of a sentence or two may well be alike

_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"  # each letter is taken as a word
)
# Figures, and the quoted facts that stand for them, are passed over: a copier changes those first.
_WORD = re.compile(rf"\{{ *\w+ *\}}|([{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]|[\u0300-\u036f\u0900-\u0dff])+)")
_STRING = re.compile(r"""(?s)#[^\n]*|("{3}|'{3})(.*?)\1|(["'])((?:\\.|[^\\\n])*?)\3""")

Run = tuple[str, ...]


@dataclass(frozen=True)
class Text:
    """Prose, and everyone who has it word for word."""

    owners: list[str]
    prose: str
    runs: set[Run]

    def beside(self, other: "Text") -> list[tuple[str, bool]]:
        """The prose in pieces, each with whether `other` has it too."""
        spans, both = [word.span() for word in _WORD.finditer(self.prose) if word[1]], self.runs & other.runs
        shared = [False] * len(self.prose)
        for at, run in enumerate(_runs(self.prose)):
            if run in both:
                start, end = spans[at][0], spans[at + RUN - 1][1]
                shared[start:end] = [True] * (end - start)
        letters = groupby(zip(self.prose, shared, strict=True), key=lambda pair: pair[1])
        return [("".join(letter for letter, _ in piece), is_shared) for is_shared, piece in letters]


@dataclass(frozen=True)
class Copies:
    """Texts that are linked by likeness. Each but the first is in one pair, after the one that it is like."""

    texts: list[Text]
    pairs: list[tuple[Text, Text, float]]

    @property
    def owners(self) -> list[str]:
        return [owner for text in self.texts for owner in text.owners]


def copied(record: Record) -> dict[str, list[Copies]]:
    """By lesson, for each that asks for prose. Any lesson's worked memo may have been copied into any other."""
    forms, solutions = {}, {}
    graded = {seat.lesson for seat in record.seats.values() if not seat.reason}
    for path in sorted(record.classroom.glob("source/*/*.ipynb")) if graded else []:
        lesson = path.stem
        master, release = cells_of(path), cells_of(record.classroom / "release" / lesson / path.name)
        for cell in (name for name in master if kind_of(name) in WORK):
            form, worked = set(_runs(_typed(release, cell))), _typed(master, cell)
            if kind_of(cell) == "manual" or len(set(_runs(worked)) - form) >= FEWEST and reviews(master):
                forms[lesson] = cell, form
                solutions[f"the worked solution of lesson {lesson[:2]}"] = worked
    found = {}
    for lesson in sorted(graded & forms.keys()):
        (cell, form), memos = forms[lesson], {}
        for seats in pieces_of_work(record, lesson):
            cells = cells_of(in_nbgrader(record.classroom, "autograded", seats[0].student, lesson))
            shown = "\n".join(text for review in reviews(cells) for _, text in review.prose)
            memos[" and ".join(called(record.people[seat.student]) for seat in seats)] = shown or _typed(
                cells, cell
            )
        found[lesson] = [group for group in alike(solutions | memos, form) if memos.keys() & group.owners]
    return {lesson: groups for lesson, groups in found.items() if groups}


def alike(prose: dict[str, str], form: set[Run]) -> list[Copies]:
    """The groups among these, by owner, the largest first. A group starts with its first member in `prose`."""
    same: dict[tuple[Run, ...], Text] = {}
    for owner, words in prose.items():
        runs = tuple(_runs(words))
        if len(own := set(runs) - form) >= FEWEST:
            same.setdefault(runs, Text([], words, own)).owners.append(owner)
    texts = list(same.values())
    links = _links(texts)
    groups, placed = [], set()
    for first in range(len(texts)):
        if first in placed:
            continue
        members, pairs = [first], []
        placed.add(first)
        for member in members:  # it grows as it is read
            for other in sorted(links[member].keys() - placed):
                placed.add(other)
                members.append(other)
                pairs.append((texts[member], texts[other], links[member][other]))
        groups.append(Copies([texts[member] for member in members], pairs))
    return sorted((group for group in groups if len(group.owners) > 1), key=lambda group: -len(group.owners))


def _links(texts: list[Text]) -> dict[int, dict[int, float]]:
    """For each text, those that are like it and how much. One product of matrices counts for every pair."""
    links: dict[int, dict[int, float]] = defaultdict(dict)
    if len(texts) < 2:
        return links
    import numpy as np
    from scipy.sparse import csr_array  # slow to import

    numbers: dict[Run, int] = {}
    columns = [numbers.setdefault(run, len(numbers)) for text in texts for run in text.runs]
    sizes = np.array([len(text.runs) for text in texts])
    has = csr_array((np.ones(len(columns), np.int32), columns, np.r_[0, sizes.cumsum()]))
    common = (has @ has.T).toarray()
    share = common / np.minimum.outer(sizes, sizes)
    for one, others in enumerate((share >= ALIKE) & (common >= FEWEST)):
        links[one] = dict(zip(others.nonzero()[0].tolist(), share[one, others].tolist(), strict=True))
    return links


def _runs(prose: str) -> list[Run]:
    words = [unicodedata.normalize("NFKC", word).casefold() for word in _WORD.findall(prose) if word]
    return list(zip(*(words[start:] for start in range(RUN)), strict=False))


def _typed(cells: Cells, name: str) -> str:
    """The text in quotes in a cell, which need not be valid Python."""
    source = re.sub(r"(?m)^ *### (?:BEGIN|END) SOLUTION$", "", source_of(cells, name))
    if cells.get(name, {}).get("cell_type") != "code":
        return source
    quoted = [(found[2] or found[4] or "").split() for found in _STRING.finditer(source)]
    return "\n".join(" ".join(words) for words in quoted if len(words) > RUN)
