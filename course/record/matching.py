"""Which row of an LMS's gradebook is each student's. As with a file, it takes an id and a name that agree."""

from collections import defaultdict
from dataclasses import dataclass, replace

from course.lms.class_list import Row
from course.lms.names import in_any_order
from course.lms.sender import BLACKBOARD, BRIGHTSPACE, CANVAS, FOLDER, MOODLE, Claim
from course.record.facts import Person
from course.record.ids import GIVEN, same_id
from course.record.people import answers_to

WITH_GRADEBOOKS = {CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE}
# The evidence for a match, the best first.
ITS_ID, ITS_ID_IN_ANOTHER_CASE, ANOTHER_ID, NAME = range(4)


@dataclass(frozen=True)
class Match:
    row: int
    evidence: int


class Matcher:
    def __init__(self, lms: str, rows: dict[int, Row]) -> None:
        self.lms, self.rows = lms, rows
        self._by_id: dict[str, set[int]] = defaultdict(set)
        self._by_name: dict[str, set[int]] = defaultdict(set)
        for number, row in rows.items():
            self._by_name[in_any_order(row.claims[0].name)].add(number)
            for text in {_loosely(text) for claim in row.claims for text in (claim.id, claim.email) if text}:
                self._by_id[text].add(number)

    def match(self, people: list[Person], lesson: str) -> dict[str, Match | str]:
        """Each person's row by their key, or why they have none. No row goes to two."""
        found = {person.key: self._row_of(person, lesson) for person in people}
        wanted = defaultdict(list)
        for key, match in found.items():
            if isinstance(match, Match):
                wanted[match.row].append((match.evidence, key))
        for row, rivals in wanted.items():
            for evidence, key in rivals:
                if others := [other for theirs, other in rivals if other != key and theirs <= evidence]:
                    found[key] = f"row {row} could also be {others[0]}'s"
        return found

    def _row_of(self, person: Person, lesson: str) -> Match | str:
        claims = [claim for claim in person.claims if claim.scope in ("", lesson)]
        near = set().union(
            *(self._by_id[_loosely(text)] for one in claims for text in (one.id, one.email) if text)
        )
        evidence = {row: best for row in near if (best := self._by_ids(claims, row, lesson)) is not None}
        own_id = any(claim.lms == self.lms != BRIGHTSPACE and claim.id for claim in claims)
        if own_id and any(row.claims[0].lms == self.lms for row in self.rows.values()):
            evidence = {row: best for row, best in evidence.items() if best < ANOTHER_ID}
        if evidence:
            best = min(evidence.values())
            rows = [row for row in sorted(evidence) if evidence[row] == best]
            fitting = [row for row in rows if answers_to(person, self.rows[row].claims[0].name)]
            if len(fitting) == 1:
                return Match(fitting[0], best)
            name = self.rows[rows[0]].claims[0].name
            return f"see rows {fitting}" if fitting else f"row {rows[0]} has that id, but the name {name}"
        if elsewhere := sorted({claim.lms for claim in person.claims} & WITH_GRADEBOOKS - {self.lms}):
            return f"their id is from {elsewhere[0].title()}"
        if not own_id:
            names = {
                in_any_order(claim.id if claim.lms == FOLDER else claim.name) for claim in person.claims
            } - {""}
            if rows := sorted(set().union(*(self._by_name[name] for name in names))):
                return Match(rows[0], NAME) if len(rows) == 1 else f"rows {rows} all have that name"
        zeros = [row for row in near if self.rows[row].claims[0].id not in (claim.id for claim in claims)]
        if len(zeros) == 1:
            theirs = self.rows[zeros[0]].claims[0].id
            return f"row {zeros[0]} has {theirs}: a spreadsheet may have dropped leading zeros"
        return "no row has their id" if own_id else "no row has their id or name"

    def _by_ids(self, claims: list[Claim], row: int, lesson: str) -> int | None:
        first, *others = self.rows[row].claims
        evidence = []
        for claim in claims:
            # A worksheet's ids are this lesson's, and so are those that an instructor named folders by.
            theirs = replace(
                first, scope=lesson if first.lms == MOODLE and claim.lms not in (FOLDER, GIVEN) else ""
            )
            if claim.id and claim.id.casefold() == first.id.casefold() and same_id(claim, theirs):
                evidence.append(ITS_ID if claim.id == first.id else ITS_ID_IN_ANOTHER_CASE)
            elif any(same_id(claim, other) for other in (theirs, *others)):
                evidence.append(ANOTHER_ID)
        return min(evidence, default=None)


def _loosely(id: str) -> str:
    return id.casefold().lstrip("0")
