"""A one-page memo: typed facts, prose that can quote them, and the page that prints both."""

from .alarm import Alarm
from .document import CHOICES, PARTS, BaseMemo, Memo
from .page import export_memo, memo_html, review, show_examples
from .typed import as_names, as_number, as_text, fact

__all__ = [
    "CHOICES",
    "PARTS",
    "Alarm",
    "BaseMemo",
    "Memo",
    "as_names",
    "as_number",
    "as_text",
    "export_memo",
    "fact",
    "memo_html",
    "review",
    "show_examples",
]
