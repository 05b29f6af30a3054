"""Draws a report's charts with matplotlib, from the data that its page draws them from.

src/forecheck/document/chart.hpp describes that data.
"""

import json
import math
import textwrap
from typing import Any

from matplotlib import pyplot, rc_context
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure, SubFigure
from matplotlib.ticker import PercentFormatter

from forecheck._errors import InputError

Spec = dict[str, Any]

# Okabe and Ito's palette. Each colour has its own shape of dot.
_INKS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#7d8590")
_SHAPES = "o^sDosoo"
_HOLLOW_INKS = (4, 5, 7)
_MANY_DOTS = 60
_WIDTH = 9.0  # In inches.
_STYLE: Any = {
    "text.parse_math": False,  # A user's name may hold dollar signs.
    "text.usetex": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eceff2",
}


def _rows(group: Spec) -> int:
    return math.ceil(len(group["charts"]) / int(group["columns"]))


def _height(group: Spec) -> float:
    first = group["charts"][0]
    each = 4.0 if "below" in first and group["columns"] < 3 else 3.1
    if first["y"]["ofNames"]:
        ticks = first["y"]["ticks"]
        lines = max(len(textwrap.wrap(label, 30)) for _, label in ticks)
        each = 0.8 + (0.12 + 0.14 * lines) * len(ticks)
    return 0.9 + each * _rows(group)


def _draw_series(axes: Axes, series: Spec) -> Any:
    """Returns what stands for it in the legend."""
    ink, mark, points = series["ink"], series["mark"], series["points"]
    colour = _INKS[ink]
    x, y = ([point[i] for point in points] for i in (0, 1))
    far_x, far_y = ([point[i] for point in series["upper"]] for i in (0, 1))
    if mark == "band":
        return axes.fill(x + far_x[::-1], y + far_y[::-1], color=colour, alpha=0.2, lw=0)[0]
    if mark == "histogram":
        return axes.fill_between(x, y, color=colour, alpha=0.7, lw=0)
    if mark == "ranges":
        ends = [((x[i], far_x[i], math.nan), (y[i], far_y[i], math.nan)) for i in range(len(x))]
        x, y = ([value for stroke in ends for value in stroke[i]] for i in (0, 1))
        return axes.plot(x, y, color=colour, alpha=0.5, lw=2.5, solid_capstyle="butt")[0]
    crowded = len(points) > _MANY_DOTS
    dots = {"marker": _SHAPES[ink], "mfc": "white" if ink in _HOLLOW_INKS else colour}
    style: Any = {
        "line": {"lw": 1.6},
        "guide": {"lw": 1, "ls": "--"},
        "markedLine": dots | {"lw": 1.6, "ms": 3},
        "dots": dots | {"ls": "", "ms": 2.5 if crowded else 5.5, "alpha": 0.7 if crowded else 1},
        "namedDots": dots | {"ls": "", "ms": 6},
    }[mark]
    if mark == "namedDots":
        # Neighbours take turns above and below.
        for i, (at_x, at_y, name) in enumerate(sorted(points)):
            offset = (0, 6 if i % 2 else -13)
            axes.annotate(
                name, (at_x, at_y), offset, textcoords="offset points", ha="center", size=8
            )
    return axes.plot(x, y, color=colour, **style)[0]


def _set_axis(axis: Axis, spec: Spec, room: int) -> None:
    axis.set_label_text(textwrap.fill(spec["title"], room))
    if "ticks" in spec:
        places, labels = zip(*spec["ticks"], strict=True)
        axis.set_ticks(places, [textwrap.fill(text, 30) for text in labels])
    elif spec["percent"]:
        axis.set_major_formatter(PercentFormatter(1))


def _draw_chart(
    figure: SubFigure, place: Any, chart: Spec, columns: int, legend: dict[str, Any]
) -> None:
    if "below" in chart:
        upper, lower = place.subgridspec(2, 1, height_ratios=(4, 1))
        main = figure.add_subplot(upper)
        bottom = figure.add_subplot(lower, sharex=main)
        main.tick_params(labelbottom=False)
        panels = [(main, chart["y"]), (bottom, chart["below"])]
    else:
        main = bottom = figure.add_subplot(place)
        panels = [(main, chart["y"])]
    handles = [  # The first is drawn on top.
        (series["label"], _draw_series(bottom if series["mark"] == "histogram" else main, series))
        for series in reversed(chart["series"])
    ]
    legend.update((label, handle) for label, handle in reversed(handles) if label)
    main.set_title(textwrap.fill(chart["title"], 100 // columns), size=9, weight="bold")
    _set_axis(bottom.xaxis, chart["x"], 48)
    main.set_xlim(chart["x"].get("min"), chart["x"].get("max"))
    for axes, spec in panels:
        _set_axis(axes.yaxis, spec, 38)
        axes.set_ylim(spec.get("min"), spec.get("max"))


def _draw_group(figure: SubFigure, group: Spec) -> None:
    """Charts of one kind, which share a heading and a legend."""
    charts, columns = group["charts"], group["columns"]
    figure.suptitle(group["heading"], x=0.01, ha="left", size=11, weight="bold")
    # A lone reliability diagram stays square.
    is_lone = columns == 1 and "below" in charts[0]
    grid = figure.add_gridspec(
        _rows(group), 3 if is_lone else columns, width_ratios=(1, 2, 1) if is_lone else None
    )
    legend: dict[str, Any] = {}
    for i, chart in enumerate(charts):
        _draw_chart(figure, grid[1 if is_lone else i], chart, columns, legend)
    if legend:
        figure.legend(
            list(legend.values()),
            list(legend),
            loc="outside lower center",
            ncols=4 if sum(map(len, legend)) < 100 else 2,
            frameon=False,
        )


def draw_report(charts_json: str, only: int | None) -> Figure:
    groups = json.loads(charts_json)
    if not groups:
        raise InputError("this result has no chart\n  Its text says all that there is.")
    if only is not None:
        if not 0 <= only < len(groups):
            raise InputError(f"there is no chart {only}\n  Give one from 0 to {len(groups) - 1}.")
        groups = [groups[only]]
    heights = [_height(group) for group in groups]
    with rc_context(_STYLE):
        figure = pyplot.figure(figsize=(_WIDTH, sum(heights)), layout="constrained")
        grid = figure.add_gridspec(len(groups), 1, height_ratios=heights)
        for i, group in enumerate(groups):
            _draw_group(figure.add_subfigure(grid[i]), group)
    if "inline" in pyplot.get_backend():
        pyplot.close(figure)  # A notebook shows the figure that is returned; this would be twice.
    return figure
