"""The memo as one printable page that needs no other file."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from IPython.display import Markdown, display
from jinja2 import Environment, FileSystemLoader
from matplotlib import get_data_path
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.setting import unattended

from .document import BULLET, BaseMemo
from .typed import in_words

_HERE = Path(__file__).parent
_PAGES = Environment(loader=FileSystemLoader(_HERE), autoescape=True, trim_blocks=True)
_PAGES.tests["item"] = re.compile(BULLET).match

# page.html in print, in ems: the height of Letter and the width of A4, so that either paper will do.
_HEIGHT, _WIDTH, _COLUMN, _LINE, _FIGURE = 76.2, 54.3, 44.8, 1.25, 17.3
_FONT = Path(get_data_path(), "fonts/pdfcorefonts/Helvetica.afm").read_text("ascii")  # Arial has its widths
_LETTERS = {chr(int(n)): int(width) / 1000 for n, width in re.findall(r"C (\d+) ; WX (\d+)", _FONT)[:95]}


def memo_html(
    memo: BaseMemo, *, figure: Axes | Figure | None = None, alt: str = "", whole: bool = True
) -> str:
    """The page's HTML, or with `whole=False` only its body. Whatever the memo says stays text."""
    if not isinstance(memo, BaseMemo):
        raise TypeError(f"Expected a Memo, not a {type(memo).__name__}. Run the memo's cell first.")
    picture = "" if figure is None else _picture(figure)
    return _PAGES.get_template("page.html").render(memo=memo, picture=picture, alt=alt, whole=whole)


def _picture(figure: Axes | Figure) -> str:
    drawn = figure.figure if isinstance(figure, Axes) else figure
    if not isinstance(drawn, Figure):
        raise TypeError(
            f"`figure` is what `chart` or a `plot_` function returns, not a {type(figure).__name__}."
        )
    from helpers.plots.style import as_png  # it loads pyplot, which marking a memo doesn't need

    return as_png(drawn, dpi=150)


def lines_too_many(memo: BaseMemo, *, figure: bool = False) -> int:
    """About how many printed lines would fall on a second sheet: 0 if the page fits one."""
    height = 1.9 * _lines(memo.printed("title"), _WIDTH / 1.75) + _LINE * bool(memo.author) + 2.2
    height += _LINE * sum(_lines(value, _COLUMN - 6) for _, value in memo.box().values() if value)
    for part, heading in memo.headings.items():
        if own := sum(_LINE * _lines(text, _COLUMN) + 0.15 for text in memo.paragraphs(part)):
            height += 0.55 + max(own, _LINE * _lines(heading, 8))
    return max(0, -int((_HEIGHT - height - figure * _FIGURE) // _LINE))


def _lines(text: str, width: float) -> int:
    lines, used = 1, 0.0
    for word in text.split():
        size = sum(map(_width, word))
        if used and used + size > width and size < width:
            lines, used = lines + 1, 0
        more, used = divmod(used + size, width)  # a language without spaces breaks anywhere
        lines, used = lines + int(more), used + _LETTERS[" "]
    return lines


def _width(letter: str) -> float:
    is_wide = unicodedata.east_asian_width(letter) in "WF"
    return 1 if is_wide else _LETTERS.get(letter, 0.72 if letter.isupper() else 0.58)


def export_memo(
    memo: BaseMemo, path: str | Path, *, figure: Axes | Figure | None = None, alt: str = ""
) -> None:
    """Save the memo and its figure at `path`, an .html file that is replaced each time, and preview it.

    `alt` describes the figure to readers who can't see it. Under build, test and grading nothing is saved.
    """
    path = Path(path)
    if path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"The memo is a web page, so its name must end in .html, unlike '{path.name}'.")
    preview = memo_html(memo, figure=None if unattended() else figure, alt=alt, whole=False)
    if not memo.text:  # a notebook run afresh must not wipe out a page that was saved earlier
        print("The memo has no prose yet, so there is nothing to save.")
        return
    display({"text/html": preview, "text/plain": memo.text}, raw=True)
    if extra := lines_too_many(memo, figure=figure is not None):
        or_else = "" if lines_too_many(memo) else ", or leave out the figure"
        print(f"This may not fit one sheet. Cut about {extra} line{'s' * (extra > 1)}{or_else}.")
    if not unattended():
        path.write_text(memo_html(memo, figure=figure, alt=alt), encoding="utf-8")
        print(f"Saved as {path.name}. Right-click it in JupyterLab's or Colab's file list to download it.")
        print("Open that copy in your browser, and press Ctrl+P (Cmd+P on a Mac) to print it or make a PDF.")


def review(memo: object, truth: Mapping[str, object] | None = None) -> None:
    """Display the memo's facts beside their true values, then its prose, then what to check in the prose.

    `truth` has a value or a text for each fact, by name. Its other entries get rows of their own.
    """
    if not (isinstance(memo, BaseMemo) and memo.is_begun):
        print("There is no memo to read yet.")
        return
    true = {name: in_words(value) for name, value in (truth or {}).items()}
    labels = {name: part.metadata.get("label", name) for name, part in memo.__dataclass_fields__.items()}
    box = memo.box()
    rows = [(*box.get(name, (labels.get(name, name), "")), true.get(name, "")) for name in box | true]
    page = _PAGES.get_template("review.html").render(memo=memo, rows=rows, has_truth=bool(true))
    plain = "\n".join(
        f"{label}: {given or '-'}" + f" (true: {right})" * bool(right) for label, given, right in rows
    )
    display({"text/html": page, "text/plain": f"{plain}\n\n{memo.text}"}, raw=True)


def show_examples() -> None:
    """Display a weak, an adequate and a strong memo about another case, each marked by the rubric."""
    display(Markdown((_HERE / "examples.md").read_text(encoding="utf-8")))
