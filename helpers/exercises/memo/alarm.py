"""An alarm that a program can try on past weeks."""

from dataclasses import astuple, dataclass
from typing import Any

import pandas as pd

from helpers.intervals import week_numbers
from helpers.segments import by_segment

from .typed import as_number, as_text, in_words, is_unfilled

MEASURES = {
    "benefit": "benefit below {line} points",
    "wape": "WAPE above {line}%",
    "bias": "bias of more than {line}% up or down",
}
PLACES = {"chain": "Over the whole chain", "store": "In any store", "product": "For any product"}


@dataclass(frozen=True)
class Alarm:
    """It fires when `measure` has been past `line` for `weeks` weeks in a row, in any one group.

    `measure` is "benefit" (bad below the line), "wape" (bad above it) or "bias" (bad further from zero, on
    either side). `per` is "chain", "store" or "product". `line` is in percent, or in WAPE points.
    """

    measure: Any = None
    per: Any = None
    line: Any = None
    weeks: Any = None

    def __str__(self) -> str:
        try:
            measure, per, line, weeks = astuple(as_alarm(self))
        except ValueError:
            return repr(self)
        stretch = "in any week" if weeks == 1 else f"for {weeks} weeks in a row"
        return f"{PLACES[per]}: {MEASURES[measure].format(line=in_words(line))} {stretch}"

    def trial(
        self, rows: pd.DataFrame, forecast: str = "forecast", baseline: str = "avg_last_28"
    ) -> pd.DataFrame:
        """Where and when it would have fired: True or False, in a row for each week and a column for each group.

        `rows` has `date`, `units`, both forecasts and the column `per`. Without a `week` column, weeks count from 1.
        """
        measure, per, line, weeks = astuple(as_alarm(self))
        week = rows["week"] if "week" in rows else week_numbers(rows["date"]) + 1
        rows = rows.assign(chain="the chain", week=week)
        scores = by_segment(rows, [per, "week"], forecast=forecast, baseline=baseline, time=None)
        weekly = scores.pivot(index="week", columns=per, values=measure)
        bad = {"benefit": weekly < line, "wape": weekly > line, "bias": weekly.abs() > line}[measure]
        return bad.rolling(weeks).sum() == weeks


def as_alarm(typed: object) -> Alarm:
    """The alarm with its four settings tidied, or a ValueError that says which can't be used."""
    if not isinstance(typed, Alarm):
        raise ValueError("Write it as Alarm(measure=..., per=..., line=..., weeks=...).")
    if missing := [name for name, value in vars(typed).items() if is_unfilled(value)]:
        raise ValueError(f"The alarm has no `{missing[0]}` yet.")
    measure, per = as_text(typed.measure).casefold(), as_text(typed.per).casefold().removesuffix("s")
    for name, word, known in ("measure", measure, MEASURES), ("per", per, PLACES):
        if word not in known:
            raise ValueError(f"The alarm's `{name}` must be one of {', '.join(map(repr, known))}.")
    try:
        line, weeks = as_number(typed.line), as_number(typed.weeks)
    except ValueError:
        raise ValueError("The alarm's `line` and `weeks` must each be one number.") from None
    if not (1 <= weeks <= 520 and weeks.is_integer()):
        raise ValueError("The alarm's `weeks` must be a whole number, from 1 to 520.")
    return Alarm(measure, per, abs(line) if measure == "bias" else line, int(weeks))
