"""Effect curves, each over a strip that shows where the data lies."""

from collections.abc import Hashable, Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from helpers.arguments import require_columns, require_rows
from helpers.plots.style import ACTUAL, MODEL, MUTED, chart
from helpers.plots.wording import brief, literal

MOST_CURVES = 150  # more ICE curves than this only make a smudge
MOST_TICKS = 40
MARKERS = "os^Dvx"  # so that curves differ by more than colour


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
    _require_curves(table)
    y = predicted(table) if y is None else y
    if "feature_2" in table:
        return _plot_pair(table, title, y)
    if "row" in table:
        ice = table if ice is None else ice
        means = table.groupby(["feature", "value"], sort=False, observed=True)["effect"].mean()
        table, table.attrs = means.reset_index(), ice.attrs
    if ice is not None:
        require_columns(ice, ["row", "feature", "value", "effect"], "the ICE table")
    panels = []
    for axes, name, place_of in _panels(table, title, y, "Average (PDP)"):
        panels.append(axes)
        if ice is not None and len(lines := ice[ice["feature"] == name]):
            # Rows may share an index label, so curves are told apart by position.
            curve = lines.groupby("value", sort=False, observed=True).cumcount()
            drawn = np.linspace(0, curve.max(), MOST_CURVES).round()
            lines = lines.assign(curve=curve)[curve.isin(drawn)]
            points = np.column_stack([lines["value"].map(place_of or float), lines["effect"]]).astype(float)
            paths = [points[which] for which in lines.groupby("curve").indices.values()]
            faint: dict = {
                "color": MUTED,
                "linewidth": 0.7,
                "alpha": 0.5 if len(paths) > 20 else 1,
                "zorder": 1,
            }
            axes.add_collection(LineCollection(paths, label="One row (ICE)", **faint))
            axes.autoscale_view()
    if ice is not None:
        handles, labels = panels[0].get_legend_handles_labels()
        panels[0].figure.legend(handles, labels, loc="outside lower center", ncols=2)
    return panels[0]


def plot_ale(
    table: pd.DataFrame,
    *,
    title: str = "How the forecast changes with a feature, among rows like each other",
    y: str | None = None,
) -> Axes:
    """ALE curves from `explain`. Each feature gets a panel, and the first is returned."""
    _require_curves(table)
    if "row" in table:
        raise ValueError("This table has a line for each row, as ICE does. Draw it with plot_pdp.")
    if y is None:
        y = "Effect on the " + predicted(table).replace("Forecast", "forecast").replace(
            "Probability ", "probability\n"
        )
    panels = [axes for axes, _, _ in _panels(table, title, y, "ALE")]
    for axes in panels:
        axes.axhline(0, color=MUTED, linewidth=0.8, zorder=1)
    return panels[0]


def predicted(table: pd.DataFrame) -> str:
    """What the model behind a table from `explain` predicts, as an axis's label."""
    label = table.attrs.get("label")
    return "Forecast (units)" if label is None else f"Probability of class {literal(label)}"


def _plot_pair(table: pd.DataFrame, title: str, y: str) -> Axes:
    if len(table[["feature", "feature_2"]].drop_duplicates()) > 1:
        raise ValueError("This table holds several pairs of features. Draw one pair at a time.")
    first, second = (literal(name) for name in table[["feature", "feature_2"]].iloc[0])
    across, up = table["value"].unique(), table["value_2"].unique()
    effect = table.pivot(index="value_2", columns="value", values="effect").loc[up, across].to_numpy()
    if len(up) > len(MARKERS):
        axes = chart(title, x=first, y=second, size=(7.5, 4.6))
        cells = axes.imshow(effect, origin="lower", aspect="auto", cmap="viridis")
        axes.figure.colorbar(cells, ax=axes, label=y)
        name_ticks(axes.xaxis, across, 10)
        name_ticks(axes.yaxis, up, 10)
        return axes
    axes, is_number = chart(title, x=first, y=y), pd.Series(across).infer_objects().dtype.kind == "f"
    places = across.astype(float) if is_number else name_ticks(axes.xaxis, across, MOST_TICKS)
    for value, curve, marker in zip(up, effect, MARKERS, strict=False):
        axes.plot(places, curve, marker=marker, ms=5, ls="-" if is_number else "none", label=brief(value))
    axes.legend(title=second, loc="upper left", bbox_to_anchor=(1, 1), reverse=True)
    return axes


def name_ticks(axis: Axis, values: np.ndarray, most: int, room: int = 70) -> np.ndarray:
    """Stand the values one apart along an axis, and give their places. `most` are named, aslant past `room` letters."""
    places, every = np.arange(len(values)), -(-len(values) // most)
    names = [brief(value) for value in values[::every]]
    is_crowded = isinstance(axis, XAxis) and len("  ".join(names)) > room
    slant: dict = {"rotation": 45, "ha": "right"} if is_crowded else {}
    axis.set_ticks(places[::every], names, **slant)
    return places


def _require_curves(table: pd.DataFrame) -> None:
    require_columns(table, ["feature", "value", "effect"], "the table of curves")
    require_rows(table, "the table of curves")


def _panels(table: pd.DataFrame, title: str, y: str, label: str) -> Iterator[tuple[Axes, Hashable, dict]]:
    """Draw each feature's curve. Give its axes, its name and, for a category, where each value stands."""
    curves = list(table.groupby("feature", sort=False, observed=True))
    across = 2 if len(curves) == 4 else min(len(curves), 3)
    down = -(-len(curves) // across)
    first = chart(title, size=(7.5 if across == 1 else 9, 3.9 if across == 1 else 0.6 + 2.8 * down))
    layout = first.figure.add_gridspec(down, across)
    first.set_subplotspec(layout[0])
    for number, (name, curve) in enumerate(curves):
        axes = first.figure.add_subplot(layout[number], sharey=first) if number else first
        axes.set_ylabel("" if number % across else y)
        values = curve["value"].infer_objects()
        is_number = pd.api.types.is_numeric_dtype(values)
        place_of = {} if is_number else {value: place for place, value in enumerate(values)}
        places = values.map(place_of or float).to_numpy(dtype=float)
        line = "-" if is_number else "none"  # nothing lies between two categories
        size = 3.5 if is_number else 7
        axes.plot(places, curve["effect"], "o", ls=line, ms=size, color=MODEL, linewidth=2, label=label)

        bottom = axes
        if shares := dict(table.attrs.get("shares", {}).get(name, [])):
            bottom = axes.inset_axes((0, -0.14, 1, 0.11), sharex=axes)
            heights = [shares.get(value, 0) / max(shares.values()) for value in values]
            bottom.vlines(places, -0.15, heights, color=ACTUAL, linewidth=2)  # a rare value still shows
            bottom.set(yticks=[], ylim=(-0.15, 1))
            bottom.set_ylabel("Rows", rotation=0, ha="right", va="center", fontsize=9)
            bottom.spines["left"].set_visible(False)
            axes.tick_params(axis="x", bottom=False, labelbottom=False)
        bottom.set_xlabel(literal(name))
        if not is_number:
            name_ticks(bottom.xaxis, values.to_numpy(), MOST_TICKS // across, 70 // across)
            axes.set_xlim(-0.5, len(values) - 0.5)
        elif (places % 1 == 0).all():
            bottom.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
        if is_number and label == "ALE":
            _cut_long_tail(axes, places)
        yield axes, name, place_of


def _cut_long_tail(axes: Axes, places: np.ndarray) -> None:
    """ALE's last interval reaches the largest value. Don't let one bulk order squash the curve."""
    if len(places) >= 10 and places[-1] - places[-2] > (span := places[-2] - places[0]) > 0:
        axes.set_xlim(places[0] - 0.05 * span, places[-2] + 0.25 * span)
        note = f"goes on to {brief(places[-1])} →"
        axes.text(1, 0.02, note, transform=axes.transAxes, ha="right", va="bottom", fontsize=9)
