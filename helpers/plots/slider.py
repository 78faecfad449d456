"""A slider over pictures that are all drawn first, so that it still works in a reopened notebook."""

import html
from collections.abc import Callable, Sequence

from IPython.display import HTML, display
from IPython.utils.capture import capture_output

from helpers.setting import unattended

SHOW_CHOSEN = "this.closest('div').querySelectorAll('p').forEach((p, i) => p.hidden = i != this.value)"


def slider(draw: Callable[[float], None], label: str, values: Sequence[float], *, start: float) -> None:
    """Call `draw`, which ends with `show`, for each of `values`, and let the reader slide between the pictures.

    Under build, test and grading only `draw(start)` is shown, as an ordinary figure.
    """
    if unattended():
        draw(start)
        return
    pictures = ""
    for value in values:
        with capture_output(stdout=False, stderr=False) as drawn:
            draw(value)
        pictures += f"<p{'' if value == start else ' hidden'}>{drawn.outputs[-1].data['text/html']}</p>"
    place = f'min="0" max="{len(values) - 1}" value="{list(values).index(start)}"'
    # Without the last attribute, JupyterLab keeps the arrow keys for itself.
    handle = f'<input type="range" {place} oninput="{SHOW_CHOSEN}" data-lm-suppress-shortcuts>'
    display(HTML(f"<div><label>{html.escape(label)} {handle}</label>{pictures}</div>"))
