"""Which column of a gradebook is which lesson's."""

from course.lms.gradebook import Column, Gradebook
from course.lms.names import is_for
from course.lms.sender import MOODLE
from course.terminal import Refusal
from helpers.files.tables import plain


def columns_for(book: Gradebook, lessons: list[str], named: dict[str, str]) -> dict[str, Column]:
    """The column of each lesson that plainly has one, or that the instructor has `named`."""
    chosen = {lesson: _named_column(name, book) for lesson, name in named.items()}
    for lesson in lessons:
        fits = [column for column in book.columns if book.lms == MOODLE or is_for(column.title, lesson)]
        if lesson not in chosen and len(fits) == 1 and fits[0] not in chosen.values():
            chosen[lesson] = fits[0]
    if not chosen:
        raise Refusal(
            f"No column is plainly the one for {', '.join(lessons) or 'any lesson'}. Name it, as in "
            f"--column {(lessons or ['01'])[0][:2]}='Homework 1'. {_on_offer(book)}"
        )
    if len({column.position for column in chosen.values()}) < len(chosen):
        raise Refusal("Two lessons were given the same --column.")
    return dict(sorted(chosen.items()))


def _named_column(name: str, book: Gradebook) -> Column:
    columns = book.columns
    if book.lms == MOODLE and not columns:  # its language hid the grade column, so any may be named
        columns = [Column(at, header, "") for at, header in enumerate(book.table.header)]
    fits = [one for one in columns if plain(name) in {plain(one.header), plain(one.title), one.id} - {""}]
    if len(fits) != 1:
        raise Refusal(f"{len(fits) or 'No'} columns of grades are called {name!r}. {_on_offer(book)}")
    return fits[0]


def _on_offer(book: Gradebook) -> str:
    if book.columns:
        return f"The columns that take grades are {[column.header for column in book.columns]}."
    return f"None of its columns looks like an assignment's: {book.table.header}."
