"""SHAP values: a waterfall for one forecast, a summary of many, and one feature's against its value."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from scipy.special import expit

from helpers.arguments import require_columns, require_count, require_rows, suggestion
from helpers.plots.curves import MARKERS, MOST_TICKS, name_ticks, predicted
from helpers.plots.style import ACTUAL, HIGHLIGHT, MODEL, MUTED, chart
from helpers.plots.wording import brief, literal

OTHERS = "(others)"
MOST_DOTS = 2_000  # for each feature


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
    _require_shap(table)
    lines = table if row is None else table[table["row"].isin([row])]
    if len(lines) == 0:
        raise ValueError(f"The SHAP table has no row {row!r}. Its `row` column holds the index labels.")
    if lines["feature"].duplicated().any() or lines["row"].nunique() > 1:
        advice = (
            "Choose one with row=..." if row is None else f"Several have the label {row!r}: reset the index."
        )
        raise ValueError(f"A waterfall is for one row, and this table has more. {advice}")
    require_count(top, "top")
    named = lines[lines["feature"] != OTHERS].sort_values("shap", key=abs, ascending=False).head(top)
    names = [f"{literal(n)} = {brief(v)}" for n, v in zip(named["feature"], named["value"], strict=True)]
    steps = named["shap"].tolist()
    if len(named) < len(lines):
        names, steps = [*names, OTHERS], [*steps, lines["shap"].sum() - sum(steps)]
    scale = lines["scale"].iloc[0]
    is_log, end_name = scale == "log", "Forecast" if _quantity(table) == "the forecast" else "Prediction"
    totals = lines["base"].iloc[0] + np.cumsum([0, *steps])
    totals = np.exp(totals) if is_log else totals

    if x is None:
        x = (
            predicted(table)
            if scale in ("identity", "log")
            else _quantity(table)[4].upper() + _quantity(table)[5:]
        )
    title = f"From the base value to this {end_name.lower()}" if title is None else title
    if scale == "score":
        end_name += f" (probability {lines['probability'].iloc[0]:.1%})"
    axes = chart(title, x=x, size=(7.5, 2 + 0.32 * len(steps)))
    places, last = np.arange(1, len(steps) + 1), len(steps) + 1
    colours = [HIGHLIGHT if step > 0 else MODEL for step in steps]
    axes.barh(places, np.diff(totals), left=totals[:-1], height=0.6, color=colours)
    axes.vlines(totals, np.arange(last), np.arange(last) + 1, color=MUTED, linewidth=0.8, zorder=0)
    axes.plot(totals[[0, -1]], [0, last], "D", color=ACTUAL)
    decimals = int(np.clip(2 - np.floor(np.log10(np.ptp(totals) or 1)), 1, 6))
    for place, step in zip(places, steps, strict=True):
        words = f"× {np.exp(step):.2f}" if is_log else f"{step:+z,.{decimals}f}".replace("-", "−")
        end = (totals[place - 1 : place + 1].max(), place)
        axes.annotate(words, end, (5, 0), textcoords="offset points", va="center", fontsize=9)
    axes.use_sticky_edges = False
    axes.margins(x=0.18)  # room for the last label, short of the running total
    axes.set_ylim(last + 0.6, -0.6)
    axes.set_yticks(range(last + 1), ["Base value", *names, end_name])
    running = axes.secondary_yaxis("right")
    sums = [f"{expit(total):.1%}" if scale == "logit" else f"{total:z,.{decimals}f}" for total in totals]
    running.set_yticks(range(last + 1), [*sums, sums[-1]])
    heading = "Probability so far" if scale == "logit" else "Running total"
    axes.annotate(heading, (1, 1), (36, 2), "axes fraction", "offset points", ha="right", fontsize=9)
    for side in (axes, running):
        side.tick_params(axis="y", length=0)
        side.spines[["left", "right"]].set_visible(False)
        for label in side.get_yticklabels()[::last]:
            label.set_fontweight("bold")
    return axes


def plot_shap_summary(table: pd.DataFrame, *, title: str = "What moves the forecasts, and which way") -> Axes:
    """A dot for each row and feature of a SHAP table, with the features that move forecasts most on top.

    A dot's shade is the rank of the feature's value; categories and missing values are grey crosses. Of many
    rows, 2,000 are drawn, evenly spaced.
    """
    _require_shap(table)
    is_log = table["scale"].iloc[0] == "log"
    size = table["shap"].abs().groupby(table["feature"], sort=False, observed=True).mean()
    names = sorted(size.index, key=lambda name: (name == OTHERS, -size[name]))
    axes = chart(title, x=_effect(table), size=(7.5, max(2.6, 1.3 + 0.42 * len(names))))
    for place, name in enumerate(names):
        lines = _dots(table, name)
        shap, shade = lines["shap"].to_numpy(), _shades(lines["value"])
        across, down = np.exp(shap) if is_log else shap, place + _swarm(shap, np.ptp(table["shap"]))
        plain = np.isnan(shade)
        axes.scatter(across[plain], down[plain], s=9, color=MUTED, marker="x", linewidth=0.7)
        dots = axes.scatter(
            across[~plain], down[~plain], 9, shade[~plain], cmap="viridis", vmin=0, vmax=1, lw=0
        )
    key = axes.figure.colorbar(dots, ax=axes, label="The feature's value", aspect=30)
    key.set_ticks([0, 1], labels=["low", "high"])
    axes.axvline(1 if is_log else 0, color=ACTUAL, linewidth=0.8, zorder=0)
    if is_log:
        axes.set_xscale("log")
        _mark_multipliers(axes.xaxis, table["shap"])
    axes.set_yticks(range(len(names)), [literal(name) for name in names])
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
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
    _require_shap(table)
    lines, is_log = _dots(table, feature), table["scale"].iloc[0] == "log"
    values, height = lines["value"].infer_objects(), np.exp(lines["shap"]) if is_log else lines["shap"]
    axes = chart(title, x=literal(feature), y=_effect(table))
    if values.dtype.kind == "f":
        across = values.to_numpy()
        if (missing := np.isnan(across)).any():
            edge: dict = {"transform": axes.get_yaxis_transform(), "color": MUTED, "clip_on": False}
            axes.plot(
                np.zeros(missing.sum()), height[missing], "x", label=f"{literal(feature)} missing", **edge
            )
            axes.legend()
    else:
        codes, labels = pd.factorize(values.map(brief), sort=True)
        across = name_ticks(axes.xaxis, labels, MOST_TICKS)[codes] + np.random.RandomState(0).uniform(
            -0.2, 0.2, len(codes)
        )
    if colour is None:
        axes.scatter(across, height, s=12, color=MODEL, alpha=0.6, lw=0)
    elif (other := _dots(table, colour)["value"].infer_objects()).nunique(dropna=False) <= len(MARKERS):
        for (value, which), marker in zip(
            other.groupby(other.to_numpy(), dropna=False).indices.items(), MARKERS, strict=False
        ):
            axes.scatter(
                across[which], height.iloc[which], s=12, marker=marker, alpha=0.7, label=brief(value)
            )
        axes.legend(title=literal(colour), loc="upper left", bbox_to_anchor=(1, 1))
    elif other.dtype.kind == "f":
        shades = colormaps["viridis"].with_extremes(bad=MUTED)
        dots = axes.scatter(
            across, height, 12, _shades(other), cmap=shades, vmin=0, vmax=1, lw=0, plotnonfinite=True
        )
        axes.figure.colorbar(dots, ax=axes, label=literal(colour)).set_ticks([0, 1], labels=["low", "high"])
    else:
        raise ValueError(
            f"{colour!r} has too many labels to tell apart by colour. The most is {len(MARKERS)}."
        )
    axes.axhline(1 if is_log else 0, color=ACTUAL, linewidth=0.8, zorder=0)
    if is_log:
        axes.set_yscale("log")
        _mark_multipliers(axes.yaxis, lines["shap"])
    return axes


def _dots(table: pd.DataFrame, feature: Hashable) -> pd.DataFrame:
    lines = table[table["feature"] == feature]
    if len(lines) == 0:
        raise ValueError(
            f"The SHAP table has no feature {feature!r}. {suggestion(feature, table['feature'].unique())}"
        )
    return lines.iloc[np.unique(np.linspace(0, len(lines) - 1, MOST_DOTS).astype(int))]


def _shades(values: pd.Series) -> np.ndarray:
    """Each value's rank from 0 to 1, or NaN. Numbers come as floats, so whole numbers here are a category's."""
    if values.infer_objects().dtype.kind != "f":
        return np.full(len(values), np.nan)
    rank = values.astype(float).rank()
    return ((rank - rank.min() + 0.5) / (rank.max() - rank.min() + 1)).to_numpy()


def _quantity(table: pd.DataFrame) -> str:
    """What the table's values add up to."""
    label, scale = table.attrs.get("label"), table["scale"].iloc[0]
    if label is None and scale in ("identity", "log"):
        return "the forecast"
    name = {"logit": "log-odds", "score": "score"}.get(scale, "probability")
    return f"the {name}" if label is None else f"the {name} of class {literal(label)}"


def _effect(table: pd.DataFrame) -> str:
    if table["scale"].iloc[0] == "log":
        return "Multiplies the forecast by"
    return f"Adds to {_quantity(table)}".replace("the forecast", "the forecast (units)")


def _mark_multipliers(axis: Axis, shap: pd.Series) -> None:
    """Ticks for a logarithmic axis, on which halving and doubling are equally far from 1."""
    steps = (1,) if np.ptp(shap) > np.log(1000) else (1, 2, 5)
    axis.set_major_locator(LogLocator(subs=steps) if np.ptp(shap) > np.log(4) else MaxNLocator(6))
    axis.set_major_formatter(FuncFormatter(lambda factor, _: f"× {factor:g}"))
    axis.set_minor_locator(NullLocator())


def _require_shap(table: pd.DataFrame) -> None:
    require_columns(table, ["row", "feature", "value", "shap", "base", "scale"], "the SHAP table")
    require_rows(table, "the SHAP table")


def _swarm(shap: np.ndarray, width: float) -> np.ndarray:
    """Offsets that spread the dots out where they crowd. The same table always gives the same picture."""
    _, slot, crowd = np.unique(np.round(100 * shap / (width or 1)), return_inverse=True, return_counts=True)
    return np.random.RandomState(0).uniform(-0.4, 0.4, len(shap)) * np.sqrt((crowd[slot] - 1) / crowd.max())
