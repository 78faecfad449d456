"""Importance as bars, with its spread."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from helpers.arguments import require_table, suggestion
from helpers.plots.labels import literal
from helpers.plots.style import ACTUAL, HIGHLIGHT, MODEL, chart_of_names


def plot_importance(
    table: pd.DataFrame,
    *,
    title: str = "What the model relies on",
    highlight: Iterable[str] = (),
    x: str | None = None,
) -> Axes:
    """One bar a feature, largest first, from `explain` or any table with `feature` and `importance`.

    An `sd` column is drawn as whiskers. Single scores, from `detail=True`, are drawn as dots over their mean.
    The features in `highlight` get another colour and a bold name. `x` labels the axis, which
    otherwise names the table's metric.
    """
    require_table(table, ["feature", "importance"], "the importance table")
    scores = table.groupby("feature", sort=False, observed=True)["importance"]
    means = scores.mean().sort_values(ascending=False, kind="stable")
    highlight = [highlight] if isinstance(highlight, str) else list(highlight)
    for name in highlight:
        if name not in means.index:
            raise ValueError(f"There is no feature {name!r} to highlight. {suggestion(name, means.index)}")

    if x is None:
        metric = table.attrs.get("metric", "wape").replace("_", " ").strip()
        metric = metric if metric[:1].isalpha() else "the loss"  # a lambda has no name
        x = "WAPE points lost when shuffled" if metric == "wape" else f"Rise in {metric} when shuffled"
    axes = chart_of_names(title, [literal(name) for name in means.index], x, 1.3 + 0.28 * len(means))
    places, marked = np.arange(len(means)), means.index.isin(highlight)
    axes.barh(places, means, height=0.7, color=np.where(marked, HIGHLIGHT, MODEL))
    axes.axvline(0, color=ACTUAL, linewidth=0.8)
    ends = scores.max()[means.index].to_numpy()
    if has_dots := len(table) > len(means):
        dots = table["importance"], means.index.get_indexer(table["feature"])
        axes.scatter(*dots, s=14, color="white", edgecolor=ACTUAL, lw=0.7, zorder=3, label="one shuffle")
    elif "sd" in table:
        sd = table.set_index("feature")["sd"][means.index].fillna(0).to_numpy()
        axes.errorbar(means, places, xerr=sd, fmt="none", ecolor=ACTUAL, capsize=2, label="± 1 sd")
        ends = ends + sd
    if has_dots or "sd" in table:
        axes.legend(loc="lower right")

    # A bar of next to nothing is often the finding, so every bar has its number.
    decimals = 1 if means.abs().max() >= 2 else 2 if means.abs().max() >= 0.1 else 4
    for place, label in enumerate(axes.get_yticklabels()):
        look: dict = {"color": HIGHLIGHT, "fontweight": "bold"} if marked[place] else {}
        label.set(**look)
        number = f"{'mean ' if has_dots else ''}{means.iloc[place]:z.{decimals}f}".replace("-", "−")
        end = (max(ends[place], 0), place)
        axes.annotate(number, end, (6, 0), textcoords="offset points", va="center", fontsize=9, **look)
    axes.margins(x=0.15 if has_dots else 0.08)
    return axes
