"""A lesson as slides: its question, its terms, its figures and tables, its votes and its memo's rubric.

The prose becomes the speaker's notes. Nothing is taken from an answer or a test, so a deck may be shared.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from nbformat import NotebookNode

from course.marking.rubric import CRITERION
from helpers.exercises.tasks import QuickCheck, find

LEFT_OUT = ("Break", "At work", "Going further")
TERM = re.compile(r"\]\(glossary\.md#([^)]+)\)")
MOST_TERMS = 4  # on one slide
MOST_ROWS = 14  # of a table that can be read from the back of a room


@dataclass
class Slide:
    """`text` and `notes` are Markdown. `kind` says how it is laid out."""

    kind: str
    heading: str = ""
    text: str = ""
    picture: str = ""  # a PNG in base64, which `text` describes
    notes: list[str] = field(default_factory=list)


def slides(solution: NotebookNode, glossary: Mapping[str, str]) -> list[Slide]:
    """`glossary` has each term's definition in Markdown, by its anchor."""
    deck: list[Slide] = []
    spare: list[Slide] = []  # votes from the optional sections
    unmet, section, topic = dict(glossary), "", ""
    leading_up: list[str] = []  # prose that belongs in the next slide's notes
    for part in _parts(solution):
        level, heading, text = _heading_and_text(part) if isinstance(part, str) else (0, "", "")
        section = heading if level in (1, 2) else section
        if heading and not heading.startswith("Quick check"):
            topic = re.sub(r"^(Exercise|Sitting) [\d.]+: (.)", lambda start: start[2].upper(), heading)
        made = (
            _from_prose(level, heading, text, section)
            if isinstance(part, str)
            else _from_outputs(part, topic)
        )
        if section.startswith(LEFT_OUT):
            spare += [slide for slide in made if slide.kind == "vote"]
            deck += [slide for slide in made if slide.kind == "rubric"]
            continue
        terms = [unmet.pop(term) for term in TERM.findall(text) if term in unmet]
        defined = [
            Slide("terms", "Terms", "\n\n".join(terms[start : start + MOST_TERMS]), notes=[text])
            for start in range(0, len(terms), MOST_TERMS)
        ]
        if level == 2 and defined:  # a section opens on its terms
            made[0].text += defined.pop(0).text
        if not made and deck[-1].kind in ("figure", "table"):
            deck[-1].notes.append(text)  # what follows a result interprets it
        for slide in made:
            slide.notes[:0], leading_up = leading_up, []
        if not made or level == 2:
            leading_up.append(text)
        deck += [*defined, *made] if level == 3 else [*made, *defined]
    return deck if any(slide.kind == "vote" for slide in deck) else deck + spare


def _parts(solution: NotebookNode) -> Iterator[str | NotebookNode]:
    """The prose, cut at each heading, and the cells that the lesson supplies."""
    for cell in solution.cells:
        if cell.cell_type == "markdown":
            yield from filter(None, map(str.strip, re.split(r"^(?=#{1,3} )", cell.source, flags=re.M)))
        elif cell.id.startswith(("demo-", "figure-")):
            yield cell


def _heading_and_text(prose: str) -> tuple[int, str, str]:
    first, _, rest = prose.partition("\n")
    marks, _, heading = first.partition(" ")
    return (len(marks), heading, rest.strip()) if set(marks) == {"#"} else (0, "", prose)


def _from_prose(level: int, heading: str, text: str, section: str) -> list[Slide]:
    quoted = "\n".join(re.findall(r"^>.*", text, re.MULTILINE))
    if level == 1:
        return [Slide("title", heading, quoted, notes=[text])]
    if quoted and section.startswith("What Tomás"):
        return [Slide("verdict", section, quoted, notes=[text])]
    if level == 2:
        return [Slide("section", heading, notes=[text])]
    if asked := re.match(r"Quick check (\d+\.\w)", heading):
        question = find(asked[1])
        assert isinstance(question, QuickCheck)
        why = "\n".join(f"{number}. {reason}" for number, reason in enumerate(question.options, 1))
        return [Slide("vote", f"Vote: {heading}", text, notes=[f"**The answer is {question.right}.**", why])]
    if heading.startswith("Exercise"):
        return [Slide("exercise", "Your turn", heading, notes=[text])]
    return [
        Slide("rubric", f"The memo's marks: {name.strip(' .:')}", levels, notes=[CRITERION.split(text)[0]])
        for name, levels in CRITERION.findall(text + "\n")
    ]


def _from_outputs(cell: NotebookNode, topic: str) -> list[Slide]:
    made = []
    for data in (output.get("data", {}) for output in cell.outputs):
        if "image/png" in data:
            made.append(
                Slide(
                    "figure", text=data["text/plain"], picture=data["image/png"], notes=[data["text/plain"]]
                )
            )
        table = re.search(r'<table[^>]*class="dataframe".*</table>', data.get("text/html", ""), re.DOTALL)
        if table and table[0].count("<tr") <= MOST_ROWS:
            made.append(Slide("table", topic, table[0]))
    return made
