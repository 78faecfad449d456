"""SHAP values: a waterfall for one forecast, a summary of many, and one feature's against its value."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.ticker import LogLocator, MaxNLocator, NullLocator
from scipy.special import expit

from helpers.arguments import require_count, require_table, suggestion
from helpers.plots.labels import FORECAST, brief, capital, evenly, is_numeric, literal, name_ticks, quantity
from helpers.plots.style import ACTUAL, HIGHLIGHT, MARKERS, MODEL, MUTED, chart, chart_of_names, right_column

COLUMNS = ["row", "feature", "value", "shap", "base", "scale"]
OTHERS = "(others)"
MOST_DOTS = 2_000  # for each feature
SHADES = colormaps["viridis"].with_extremes(bad=MUTED)


def plot_waterfall(
    table: pd.DataFrame,
    *,
    row: Hashable | None = None,
    title: str | None = None,
    top: int = 8,
    x: str | None = None,
) -> Axes:
    """One row of a SHAP table as steps from the base value to the forecast, largest first, in units.

    `row` is the index label of the row to draw, if the table has several. Features beyond the `top` largest
    join "(others)". On the log scale each step is a multiplier, and the running total is still in units.
    On the logit scale each step is in log-odds, and the running total is a probability.
    """
    require_table(table, COLUMNS, "the SHAP table")
    require_count(top, "top")
    lines = table if row is None else table[table["row"].isin([row])]
    if len(lines) == 0:
        raise ValueError(f"The SHAP table has no row {row!r}. Its `row` column holds the index labels.")
    if lines["feature"].duplicated().any() or lines["row"].nunique() > 1:
        shared = f"Several have the label {row!r}: reset the index."
        advice = "Choose one with row=..." if row is None else shared
        raise ValueError(f"A waterfall is for one row, and this table has more. {advice}")
    named = lines[lines["feature"] != OTHERS].sort_values("shap", key=abs, ascending=False).head(top)
    names = [f"{literal(n)} = {brief(v)}" for n, v in zip(named["feature"], named["value"], strict=True)]
    steps = named["shap"].tolist()
    if len(named) < len(lines):
        names, steps = [*names, OTHERS], [*steps, lines["shap"].sum() - sum(steps)]
    scale = lines["scale"].iloc[0]
    totals = lines["base"].iloc[0] + np.cumsum([0, *steps])
    totals = np.exp(totals) if scale == "log" else totals

    end = "forecast" if quantity(table) == FORECAST else "prediction"
    title = f"From the base value to this {end}" if title is None else title
    if scale == "score":
        end += f" (probability {lines['probability'].iloc[0]:.1%})"
    x = capital(quantity(table)) if x is None else x
    axes = chart_of_names(title, ["Base value", *names, capital(end)], x, 2 + 0.32 * len(steps))
    last = len(steps) + 1
    colours = [HIGHLIGHT if step > 0 else MODEL for step in steps]
    bars = axes.barh(range(1, last), np.diff(totals), left=totals[:-1], height=0.6, color=colours)
    axes.vlines(totals, np.arange(last), np.arange(last) + 1, color=MUTED, linewidth=0.8, zorder=0)
    axes.plot(totals[[0, -1]], [0, last], "D", color=ACTUAL)
    decimals = int(np.clip(2 - np.floor(np.log10(np.ptp(totals) or 1)), 1, 6))
    words = [f"× {np.exp(step):.2f}" if scale == "log" else f"{step:+z,.{decimals}f}" for step in steps]
    axes.bar_label(bars, [word.replace("-", "−") for word in words], padding=5, fontsize=9)
    axes.use_sticky_edges = False
    axes.margins(x=0.25)  # room for the labels, between the names and the running total

    sums = [f"{expit(total):.1%}" if scale == "logit" else f"{total:z,.{decimals}f}" for total in totals]
    running = right_column(axes, [*sums, sums[-1]])
    heading = "Probability so far" if scale == "logit" else "Running total"
    axes.annotate(heading, (1, 1), (36, 2), "axes fraction", "offset points", ha="right", fontsize=9)
    for label in axes.get_yticklabels()[::last] + running[::last]:
        label.set_fontweight("bold")
    return axes


def plot_shap_summary(table: pd.DataFrame, *, title: str = "What moves the forecasts, and which way") -> Axes:
    """A dot for each row and feature of a SHAP table, with the features that move forecasts most on top.

    A dot's shade is the rank of the feature's value; categories and missing values are grey crosses. Of many
    rows, 2,000 are drawn, evenly spaced.
    """
    require_table(table, COLUMNS, "the SHAP table")
    size = table["shap"].abs().groupby(table["feature"], sort=False, observed=True).mean()
    names = sorted(size.index, key=lambda name: (name == OTHERS, -size[name]))
    axes = chart_of_names(title, [literal(name) for name in names], "", max(2.6, 1.3 + 0.42 * len(names)))
    for place, name in enumerate(names):
        dots = _dots(table, name)
        dots["height"] = place + _swarm(dots["shap"], np.ptp(table["shap"]))
        plain, shaded = dots[dots["shade"].isna()], dots[dots["shade"].notna()]
        axes.scatter(plain["effect"], plain["height"], s=9, color=MUTED, marker="x", linewidth=0.7)
        axes.scatter(shaded["effect"], shaded["height"], s=9, color=SHADES(shaded["shade"]), lw=0)
    _key_to_shades(axes, "The feature's value", aspect=30)
    _effect_axis(axes, "x", table)
    return axes


def plot_shap_dependence(
    table: pd.DataFrame,
    feature: Hashable,
    *,
    colour: Hashable | None = None,
    title: str = "What this feature adds, row by row",
) -> Axes:
    """A dot for each row of a SHAP table (at most 2,000): the feature's value, against its SHAP value.

    Dots at one value that differ in height show an interaction. `colour` shades them by another feature.
    """
    require_table(table, COLUMNS, "the SHAP table")
    dots = _dots(table, feature)
    axes, height = chart(title, x=literal(feature)), dots["effect"].to_numpy()
    if is_numeric(dots["value"]):
        across = dots["value"].to_numpy(dtype=float)
        if (missing := np.isnan(across)).any():
            edge: dict = {"transform": axes.get_yaxis_transform(), "color": MUTED, "clip_on": False}
            axes.plot(0 * height[missing], height[missing], "x", label=f"{literal(feature)} missing", **edge)
            axes.legend()
    else:
        codes, labels = pd.factorize(dots["value"].astype(object).fillna("missing"), sort=True)
        name_ticks(axes.xaxis, labels)
        across = codes + np.random.RandomState(0).uniform(-0.2, 0.2, len(codes))
    if colour is None:
        axes.scatter(across, height, s=12, color=MODEL, alpha=0.6, lw=0)
    elif (other := _dots(table, colour))["value"].nunique(dropna=False) <= len(MARKERS):
        groups = other.groupby(other["value"].infer_objects().to_numpy(), dropna=False).indices
        # Where a feature has few values, the colours stand side by side, or they would hide each other.
        steps = np.diff(np.unique(across[~np.isnan(across)]))
        width = 0.6 * steps.min() if 0 < len(steps) < 10 and is_numeric(dots["value"]) else 0
        for place, (value, which) in enumerate(groups.items()):
            beside = across[which] + width * (place - (len(groups) - 1) / 2) / len(groups)
            axes.scatter(beside, height[which], s=12, marker=MARKERS[place], alpha=0.7, label=brief(value))
        axes.legend(title=literal(colour), loc="upper left", bbox_to_anchor=(1, 1))
    elif is_numeric(other["value"]):
        axes.scatter(across, height, s=12, color=SHADES(other["shade"]), lw=0)
        _key_to_shades(axes, literal(colour), aspect=20)
    else:
        raise ValueError(f"{colour!r} has too many labels to tell apart: the most is {len(MARKERS)}.")
    _effect_axis(axes, "y", dots)
    return axes


def _dots(table: pd.DataFrame, feature: Hashable) -> pd.DataFrame:
    """The feature's lines to draw, with their `effect` as the axis shows it and a `shade` from 0 to 1, or NaN."""
    lines = table[table["feature"] == feature]
    if len(lines) == 0:
        hint = suggestion(feature, table["feature"].unique())
        raise ValueError(f"The SHAP table has no feature {feature!r}. {hint}")
    lines = lines.iloc[evenly(len(lines), MOST_DOTS)]
    rank = (lines["value"] if is_numeric(lines["value"]) else np.nan * lines["shap"]).astype(float).rank()
    return lines.assign(
        effect=np.exp(lines["shap"]) if lines["scale"].iloc[0] == "log" else lines["shap"],
        shade=(rank - rank.min() + 0.5) / (rank.max() - rank.min() + 1),
    )


def _key_to_shades(axes: Axes, label: str, aspect: int) -> None:
    key = axes.figure.colorbar(ScalarMappable(cmap=SHADES), ax=axes, label=label, aspect=aspect)
    key.set_ticks([0, 1], labels=["low", "high"])


def _effect_axis(axes: Axes, side: str, table: pd.DataFrame) -> None:
    """Label the axis `side`, "x" or "y", and mark no effect. Halving and doubling lie equally far from that."""
    axis, draw_line = (axes.xaxis, axes.axvline) if side == "x" else (axes.yaxis, axes.axhline)
    is_log = table["scale"].iloc[0] == "log"
    axis.set_label_text("Multiplies the forecast by" if is_log else f"Adds to the {quantity(table)}")
    draw_line(1 if is_log else 0, color=ACTUAL, linewidth=0.8, zorder=0)
    if is_log:
        axes.set(**{f"{side}scale": "log"})
        spread = np.ptp(table["shap"])
        steps = (1,) if spread > np.log(1000) else (1, 2, 5)
        axis.set_major_locator(LogLocator(subs=steps) if spread > np.log(4) else MaxNLocator(6))
        axis.set_major_formatter("× {x:g}")
        axis.set_minor_locator(NullLocator())


def _swarm(shap: pd.Series, width: float) -> np.ndarray:
    """Offsets that spread the dots out where they crowd. The same table always gives the same picture."""
    _, slot, crowd = np.unique(np.round(100 * shap / (width or 1)), return_inverse=True, return_counts=True)
    return np.random.RandomState(0).uniform(-0.4, 0.4, len(shap)) * np.sqrt((crowd[slot] - 1) / crowd.max())
