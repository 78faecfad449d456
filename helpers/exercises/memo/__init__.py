"""A one-page memo in named parts: writing it, marking what a program can know, and printing it."""

from .alarm import Alarm
from .document import CHOICES, PARTS, BaseMemo, Memo
from .facts import Facts, Topic, scores
from .figures import mark_figures
from .marking import HINTS, mark_decision, mark_failure, mark_parts, mark_reliance, mark_trigger
from .page import export_memo, memo_html, review, show_examples
from .typed import as_names, as_number, as_text, fact

__all__ = [
    "CHOICES",
    "HINTS",
    "PARTS",
    "Alarm",
    "BaseMemo",
    "Facts",
    "Memo",
    "Topic",
    "as_names",
    "as_number",
    "as_text",
    "export_memo",
    "fact",
    "mark_decision",
    "mark_failure",
    "mark_figures",
    "mark_parts",
    "mark_reliance",
    "mark_trigger",
    "memo_html",
    "review",
    "scores",
    "show_examples",
]
