"""Lesson 14's memo: its choices, its parts and its facts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from helpers.exercises.memo import BaseMemo, as_number, as_text, fact


@dataclass(frozen=True, kw_only=True)
class CreditMemo(BaseMemo):
    """A short case for or against scoring customers. Prose can quote a fact: "{gap}"."""

    choices: ClassVar[Mapping[str, str]] = {
        "scorecard": "Build a scorecard",
        "without limit": "Build a scorecard without the credit limit",
        "rule": "Use a rule",
        "nothing": "Build nothing",
    }
    headings: ClassVar[Mapping[str, str]] = {
        "decision": "Decision",
        "evidence": "Evidence",
        "failure": "Who bears the errors",
        "rejected": "Turned down",
    }

    threshold: Any = fact("Refuse from a risk of", as_number)
    scorecard_cost: Any = fact("The scorecard's cost", as_number, " per 1,000")
    rule_cost: Any = fact("The rule's cost", as_number, " per 1,000")
    group: Any = fact("Good payers refused most", as_text)
    gap: Any = fact("Gap to the least refused", as_number, " points")
