"""`term.yaml`, the instructor's settings for a term. Every value is read as it was typed, with its line."""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar
from zoneinfo import ZoneInfo, available_timezones

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from course.notebooks.files import write
from course.terminal import Refusal, printable

FILE = "term.yaml"
DATED = ("deadlines", "extensions", "days late", "return now")  # a new term starts without these
TEMPLATE = """\
# This term's settings. All are optional. To use an example, take away its # and keep its indent.
# After a change, run `course classroom`. It checks this file, and lists each mark that moves.

# all, or some, such as: 01, 02, 10
lessons: all

# Such as Europe/Lisbon. It is the zone of the times below, and of your LMS's clock.
time zone:

deadlines:
#  01: 2027-03-01 23:59

# What comes off for each day or part of one, in percent of the lesson's points.
late:
#  percent a day: 10
#  percent at most: 50
#  minutes of grace: 15

# A student's own deadline, by id or name. An excused lesson is left out of their final mark.
extensions:
#  Ana Silva:
#    01: 2027-03-08 23:59
#    02: excused

# Canvas's and Moodle's downloads don't say when work came. For a penalty there, say it here.
days late:
#  Ana Silva:
#    01: 2

# Each lesson's share of the final mark. With none, a lesson weighs as much as its points.
weights:
#  01: 5
#  10: 20

# blank, or zero: what a lesson that was not handed in counts as, in the final mark.
missing work: blank

# Other points for an exercise.
points:
#  10.m: 10

# Lesson 12's feedback stays back until its deadline. To give it back without one, write 12 here.
return now:
"""
Value = TypeVar("Value")


@dataclass
class Term:
    """Lessons go by their numbers, as "01", and students by the instructor's word for them."""

    lessons: list[str] = field(default_factory=list)  # none, for all that the course has
    zone: ZoneInfo | None = None
    deadlines: dict[str, datetime] = field(default_factory=dict)  # in UTC: the last second that is on time
    daily: float = 0
    at_most: float = 100
    grace: float = 0
    extensions: dict[str, dict[str, datetime | None]] = field(default_factory=dict)  # None, if excused
    days_late: dict[str, dict[str, float]] = field(default_factory=dict)
    weights: dict[str, float] = field(default_factory=dict)
    missing_is_zero: bool = False
    points: dict[str, float] = field(default_factory=dict)  # by exercise
    return_now: list[str] = field(default_factory=list)
    lines: dict[tuple[str, ...], int] = field(default_factory=dict, repr=False, compare=False)

    def at(self, *keys: str) -> str:
        return f"{FILE}, line {self.lines[keys]}"

    def in_words(self, time: datetime) -> str:
        there = time.astimezone(self.zone or UTC)
        return f"{there:%a} {there.day} {there:%b %Y, %H:%M} ({self.zone or 'UTC'})"


def number_of(lesson: str) -> str:
    """The key in a `Term` of a lesson's name, or of one of its exercises."""
    return re.split(r"[_.]", lesson)[0].zfill(2)


def read_term(classroom: Path) -> Term:
    return _Reader().term(_tree(_text(classroom)))


def start_term_file(classroom: Path) -> None:
    if not (classroom / FILE).exists():
        write(classroom / FILE, TEMPLATE)


def rewrite(classroom: Path, setting: str, value: str = "") -> None:
    """Replace one setting, and leave every other line as the instructor typed it."""
    text = _text(classroom)
    lines, root = text.splitlines(), _tree(text)
    found = [(key, node) for key, node in (root.value if root else []) if _tidy(key.value) == setting]
    first, last = (found[0][0].start_mark.line, _last_line(found[0][1])) if found else (len(lines),) * 2
    lines[first : last + 1] = [f"{setting}: {value}".strip()]
    write(classroom / FILE, "\n".join(lines) + "\n")


def _last_line(node: Node) -> int:
    if isinstance(node, ScalarNode) or getattr(node, "flow_style", False):
        return node.end_mark.line
    return _last_line(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])


def _text(classroom: Path) -> str:
    data = (classroom / FILE).read_bytes() if (classroom / FILE).exists() else TEMPLATE.encode()
    try:
        wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as fault:
        raise _mistake(
            data[: fault.start].count(b"\n"), "this is not UTF-8. Save the file as that"
        ) from fault
    return text.replace("\xa0", " ").replace("\t", "  ")


def _tree(text: str) -> Node | None:
    try:
        return yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as fault:
        unended = fault.context_mark if "scanning" in (fault.context or "") else None
        mark = unended or fault.problem_mark
        advice = "Here and in the line above, check the indent, and that a colon and a space follow the name"
        raise _mistake(mark.line if mark else 0, f"{fault.problem}. {advice}") from fault
    except yaml.reader.ReaderError as fault:
        raise _mistake(text[: fault.position].count("\n"), "it has a character that is not text") from fault


def _mistake(where: Node | int, what: str) -> Refusal:
    line = where if isinstance(where, int) else where.start_mark.line
    return Refusal(printable(f"{FILE}, line {line + 1}: {what}."))


def _tidy(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", name.lower())).replace("timezone", "time zone")


def _typed(node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _mistake(node, "one value is needed here, not a list. Check the indent")
    return node.value.strip()


def _choice(node: Node, *choices: str) -> str:
    if (word := _tidy(_typed(node))) not in choices:
        raise _mistake(node, f"{node.value!r} is not one of: {', '.join(choices)}. Check it, and its indent")
    return word


def _number(node: Node) -> float:
    if not (found := re.fullmatch(r"(\d{1,6}(?:\.\d+|,\d\d?)?) ?%?", _typed(node))):
        raise _mistake(node, f"{node.value!r} is not a number of 0 or more, such as 10 or 2.5")
    return float(found[1].replace(",", "."))


def _lesson(node: Node, word: str | None = None) -> str:
    word = _typed(node) if word is None else word
    if not (found := re.fullmatch(r"(?:lesson )?(\d\d?)(?:_\w+)?", word, re.IGNORECASE)):
        raise _mistake(node, f"{word!r} is not a lesson's number, such as 01. Check it, and its indent")
    return found[1].zfill(2)


def _lessons(node: Node) -> list[str]:
    items = node.value if isinstance(node, SequenceNode) else [node]
    return sorted({_lesson(item, word) for item in items for word in _typed(item).replace(",", " ").split()})


def _exercise(node: Node) -> str:
    if not re.fullmatch(r"\d\d?\.\w+", _typed(node)):
        raise _mistake(node, f"{node.value!r} is not an exercise's number, such as 1.2 or 10.m")
    return _typed(node).lstrip("0").lower()


def _zone(node: Node) -> ZoneInfo:
    # A name such as EST is a fixed offset, and would be an hour wrong all summer.
    zones = {name.lower(): name for name in available_timezones() if "/" in name or name == "UTC"}
    if not (name := zones.get(_typed(node).lower().replace(" ", "_"))):
        raise _mistake(node, f"{node.value!r} is not a time zone's name, such as America/New_York or UTC")
    return ZoneInfo(name)


class _Reader:
    def __init__(self) -> None:
        self.read = Term()

    def term(self, root: Node | None) -> Term:
        term, settings = self.read, re.findall(r"^(\w[\w ]*):", TEMPLATE, re.MULTILINE)
        pairs = self.pairs(root, (), lambda key: _choice(key, *settings))
        given = {name: node for name, node in pairs if node.value}
        if (node := given.get("lessons")) and str(node.value).lower() != "all":
            term.lessons = [number for number in _lessons(node) if number != "00"]
        if node := given.get("time zone"):
            term.zone = _zone(node)
        if node := given.get("missing work"):
            term.missing_is_zero = _choice(node, "blank", "zero", "0") != "blank"
        if node := given.get("return now"):
            term.return_now = _lessons(node)
        parts = "percent a day", "percent at most", "minutes of grace"
        late = self.table(given.get("late"), ("late",), lambda key: _choice(key, *parts), _number)
        if late and parts[0] not in late:
            raise _mistake(given["late"], f"a late policy needs its `{parts[0]}`")
        term.daily, term.at_most, term.grace = map(late.get, parts, (0.0, 100.0, 0.0))
        term.deadlines = self.table(given.get("deadlines"), ("deadlines",), _lesson, self.time)
        term.weights = self.table(given.get("weights"), ("weights",), _lesson, _number)
        term.points = self.table(given.get("points"), ("points",), _exercise, _number)
        term.extensions = self.by_student(given.get("extensions"), "extensions", self.extension)
        term.days_late = self.by_student(given.get("days late"), "days late", _number)
        if term.days_late and not term.daily:
            raise _mistake(given["days late"], f"days late cost nothing until `late` has a `{parts[0]}`")
        return term

    def pairs(
        self, node: Node | None, above: tuple[str, ...], name: Callable[[Node], str]
    ) -> Iterator[tuple[str, Node]]:
        if node is None or not node.value:
            return
        if not isinstance(node, MappingNode):
            raise _mistake(node, "lines of `name: value` are needed here, with a space after each colon")
        for key, value in node.value:
            if (place := (*above, name(key))) in self.read.lines:
                raise _mistake(key, f"{key.value} is also on line {self.read.lines[place]}. Give it once")
            self.read.lines[place] = key.start_mark.line + 1
            yield place[-1], value

    def table(
        self,
        node: Node | None,
        above: tuple[str, ...],
        name: Callable[[Node], str],
        value: Callable[[Node], Value],
    ) -> dict[str, Value]:
        return {key: value(inner) for key, inner in self.pairs(node, above, name)}

    def by_student(
        self, node: Node | None, setting: str, value: Callable[[Node], Value]
    ) -> dict[str, dict[str, Value]]:
        students = dict(self.pairs(node, (setting,), _typed))
        for word, theirs in students.items():
            if not theirs.value:
                raise _mistake(theirs, f"{word} needs a lesson on the next line, indented further")
        return {
            word: self.table(theirs, (setting, word), _lesson, value) for word, theirs in students.items()
        }

    def extension(self, node: Node) -> datetime | None:
        return None if _typed(node).lower() == "excused" else self.time(node)

    def time(self, node: Node) -> datetime:
        """All of a deadline's minute is on time, and a date alone means the end of that day."""
        if not self.read.zone:
            raise _mistake(node, "a deadline needs the `time zone`, such as Europe/Lisbon")
        text = " ".join(_typed(node).replace("T", " ").split())
        try:
            time = datetime.strptime(text if " " in text else f"{text} 23:59", "%Y-%m-%d %H:%M")
            return time.replace(second=59, tzinfo=self.read.zone).astimezone(UTC)
        except (ValueError, OverflowError) as fault:
            raise _mistake(node, f"{node.value!r} is not a date and time like 2027-03-01 23:59") from fault
