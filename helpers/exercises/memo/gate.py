"""What has to be true of a memo before its words are matched."""

from helpers.exercises.authoring import NotStarted, Wrong

from .document import Memo, is_blank
from .wording import is_heap

MOST_CHARACTERS = 50_000


def readable(memo: object, *parts: str) -> Memo:
    """The memo, once it is begun, is in sentences, and has the `parts` that a mark is about to read."""
    if memo is None or memo is ... or (isinstance(memo, Memo) and not memo.text and not memo.choice):
        raise NotStarted("The memo is still blank. Write its parts, then run its cell again.")
    if not isinstance(memo, Memo):
        raise Wrong("not-a-memo", f"`memo` is a {type(memo).__name__}. Keep the form `memo = Memo(...)`.")
    if len(memo.text) > MOST_CHARACTERS:
        raise Wrong("too-long", f"Past {MOST_CHARACTERS:,} characters, a memo isn't read. Cut it to a page.")
    if missing := [part for part in parts if is_blank(getattr(memo, part))]:
        names = ", ".join(f"`{part}`" for part in missing)
        raise Wrong("missing-part", f"Nothing is written yet under {names}. A sentence each is enough.")
    if is_heap(memo.text) or any(is_heap(getattr(memo, part), alone=True) for part in parts):
        raise Wrong(
            "not-prose",
            "This reads as a heap of keywords, and nobody can act on keywords. Write English sentences, "
            "however short, that say what is true of each thing you name.",
        )
    return memo
