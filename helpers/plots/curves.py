"""Effect curves, each over a strip that shows where the data lies."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from helpers.arguments import require_columns, require_table
from helpers.plots.labels import MOST_TICKS, brief, capital, evenly, is_numeric, literal, name_ticks, quantity
from helpers.plots.style import ACTUAL, MARKERS, MODEL, MUTED, chart, no_formula

COLUMNS = ["feature", "value", "effect"]
MOST_CURVES = 150  # more ICE curves than this only make a smudge


def plot_pdp(
    table: pd.DataFrame,
    ice: pd.DataFrame | None = None,
    *,
    title: str = "How the forecast changes with a feature",
    y: str | None = None,
) -> Axes:
    """A PDP from `explain`, over the curves of an ICE table if one is given. An ICE table alone draws both.

    Each feature gets a panel, and the first is returned. Of many ICE curves, 150 are drawn, evenly spaced.
    The PDP of two features is a curve for each value of the second, or a heat map if it has more than six.
    """
    require_table(table, COLUMNS, "the table of curves")
    y = capital(quantity(table)) if y is None else y
    if "feature_2" in table:
        return _plot_pair(table, title, y)
    if "row" in table:
        ice = table if ice is None else ice
        means = table.groupby(["feature", "value"], sort=False, observed=True)["effect"].mean()
        table, table.attrs = means.reset_index().astype({"value": table["value"].dtype}), ice.attrs
    if ice is not None:
        require_columns(ice, ["row", *COLUMNS], "the ICE table")
    panels = _panels(table, title, y, "Average (PDP)", ice)
    if ice is not None:
        drawn = max((axes.get_legend_handles_labels()[0] for axes in panels), key=len)
        panels[0].figure.legend(handles=drawn, loc="outside lower center", ncols=2)
    return panels[0]


def plot_ale(
    table: pd.DataFrame,
    *,
    title: str = "How the forecast changes with a feature, among rows like each other",
    y: str | None = None,
) -> Axes:
    """ALE curves from `explain`. Each feature gets a panel, and the first is returned."""
    require_table(table, COLUMNS, "the table of curves")
    if "row" in table or "feature_2" in table:
        raise ValueError("This table holds ICE curves, or a pair of features. Draw it with plot_pdp.")
    y = f"Effect on the {quantity(table)}".replace(" of class", "\nof class") if y is None else y
    panels = _panels(table, title, y, "ALE", ice=None)
    for axes in panels:
        axes.axhline(0, color=MUTED, linewidth=0.8, zorder=1)
        # The last interval reaches the largest value. Don't let one bulk order squash the curve.
        places = np.asarray(axes.lines[0].get_xdata())
        if len(places) >= 10 and places[-1] - places[-2] > (span := places[-2] - places[0]) > 0:
            axes.set_xlim(places[0] - 0.05 * span, places[-2] + 0.25 * span)
            note = f"goes on to {brief(places[-1])} →"
            axes.text(1, 0.02, note, transform=axes.transAxes, ha="right", va="bottom", fontsize=9)
    return panels[0]


def _plot_pair(table: pd.DataFrame, title: str, y: str) -> Axes:
    if len(table[["feature", "feature_2"]].drop_duplicates()) > 1:
        raise ValueError("This table holds several pairs of features. Draw one pair at a time.")
    first, second = (literal(name) for name in table[["feature", "feature_2"]].iloc[0])
    across, up = table["value"].unique(), table["value_2"].unique()
    effect = table.pivot(index="value_2", columns="value", values="effect").loc[up, across].to_numpy()
    if len(up) > len(MARKERS):
        axes = chart(title, x=first, y=second, size=(7.5, 4.6))
        cells = axes.imshow(effect, origin="lower", aspect="auto", cmap="viridis")
        axes.figure.colorbar(cells, ax=axes, label=no_formula(y))
        name_ticks(axes.xaxis, across, 10)
        name_ticks(axes.yaxis, up, 10)
        return axes
    axes, is_number = chart(title, x=first, y=y), is_numeric(table["value"])
    places = across.astype(float) if is_number else name_ticks(axes.xaxis, across)
    for value, curve, marker in zip(up, effect, MARKERS, strict=False):
        axes.plot(places, curve, marker=marker, ms=5, ls="-" if is_number else "none", label=brief(value))
    axes.legend(title=second, loc="upper left", bbox_to_anchor=(1, 1), reverse=True)
    return axes


def _panels(table: pd.DataFrame, title: str, y: str, label: str, ice: pd.DataFrame | None) -> list[Axes]:
    """Axes for each feature, with its curve, its strip and any ICE curves."""
    curves = list(table.groupby("feature", sort=False, observed=True))
    across = 2 if len(curves) == 4 else min(len(curves), 3)
    down = -(-len(curves) // across)
    first = chart(title, size=(7.5, 3.9) if across == 1 else (9, 0.6 + 2.8 * down))
    layout = first.figure.add_gridspec(down, across)
    first.set_subplotspec(layout[0])
    panels = [first, *(first.figure.add_subplot(layout[n], sharey=first) for n in range(1, len(curves)))]
    for axes in panels[::across]:
        axes.set_ylabel(no_formula(y))
    for axes, (name, curve) in zip(panels, curves, strict=True):
        values, is_number = curve["value"], is_numeric(curve["value"])
        place_of = float if is_number else {value: place for place, value in enumerate(values)}.get
        places = np.array([place_of(value) for value in values], dtype=float)
        line, size = ("-", 3.5) if is_number else ("none", 7)  # nothing lies between two categories
        axes.plot(places, curve["effect"], "o", ls=line, ms=size, color=MODEL, linewidth=2, label=label)
        if ice is not None and len(lines := ice[ice["feature"] == name]):
            _draw_ice(axes, lines.assign(place=lines["value"].map(place_of)))

        shares = dict(table.attrs.get("shares", {}).get(name, []))
        bottom = _strip(axes, places, [shares.get(value, 0) for value in values]) if shares else axes
        bottom.set_xlabel(literal(name))
        if not is_number:
            name_ticks(bottom.xaxis, values.to_numpy(), MOST_TICKS // across, 70 // across)
            axes.set_xlim(-0.5, len(values) - 0.5)
        elif (places % 1 == 0).all():
            bottom.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    return panels


def _draw_ice(axes: Axes, lines: pd.DataFrame) -> None:
    # Rows may share an index label, so curves are told apart by position.
    curve = lines.groupby("value", sort=False, observed=True).cumcount().to_numpy()
    points = lines[["place", "effect"]].to_numpy(dtype=float)
    paths = [points[curve == number] for number in evenly(curve.max() + 1, MOST_CURVES)]
    faint = LineCollection(paths, color=MUTED, linewidth=0.7, alpha=0.5 if len(paths) > 20 else 1, zorder=1)
    axes.add_collection(faint).set_label("One row (ICE)")
    axes.autoscale_view()


def _strip(axes: Axes, places: np.ndarray, shares: list[float]) -> Axes:
    """Small axes below, with a mark at each place as tall as its share of the rows. A rare value still shows."""
    strip = axes.inset_axes((0, -0.14, 1, 0.11), sharex=axes)
    strip.vlines(places, -0.15, np.divide(shares, max(shares) or 1), color=ACTUAL, linewidth=2)
    strip.set(yticks=[], ylim=(-0.15, 1))
    strip.set_ylabel("Rows", rotation=0, ha="right", va="center", fontsize=9)
    strip.spines["left"].set_visible(False)
    axes.tick_params(axis="x", bottom=False, labelbottom=False)
    return strip
