"""Which of a memo's figures cost marks in lesson 12, and which are left to the person who marks it.

In lesson 10 a learner can reword a true sentence that the check refuses. Here they never see the refusal,
and no list holds every true figure. So a figure costs marks only if its sentence says plainly what it is.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from helpers.exercises.authoring import Wrong
from helpers.exercises.memo import Facts, Memo, Topic, mark_figures
from helpers.exercises.memo.facts import among
from helpers.exercises.memo.numbers import Number, results
from helpers.exercises.memo.wording import quoted, sentences
from helpers.region import PRODUCTS, REGION_FEATURES, STORES

_GROUP = "|".join(Topic(name).pattern for name in STORES + PRODUCTS)
_COLUMN = "|".join(Topic(name).pattern for name in REGION_FEATURES)
_WHERE = rf"overall|there|(?:in|on) the (?:test|validation) weeks|(?:at|in|for) (?:{_GROUP})"
_SUBJECT = rf"(?:the )?(?P<subject>model|(?:28.day )?average|baseline|rule|{_GROUP})"
_SCORES = r"(?:'s? (?:overall )?(?:wape|error) (?:is|was)| ha(?:s|d|ve) an? (?:wape|error) of| misse[sd] by)"
# A plain claim opens its sentence, and nothing after the number narrows it, as "on quiet days" would.
_OPENING = re.compile(
    rf"(?:[-•] )?(?:(?:{_WHERE}),? )?"
    rf"(?:{_SUBJECT}(?:(?P<scores>{_SCORES})| gains)|the (?:wape|error) (?:{_WHERE}) (?:is|was)|"
    rf"(?<=weeks )its (?:wape|error) (?:is|was)|(?:shuffling|scrambling) (?:{_COLUMN}) costs)(?: about| only| just)? "
)
_CLOSING = re.compile(
    rf"(?: ?%| points| (?:units )?(?:in|per|for)(?: every)? 100(?: sold)?)?(?: (?:{_WHERE}))?"
    r"(?:\.?$|,? (?:against|and the|while|more than|less than)\b)"
)


class _AnySentence(Topic):
    pattern = r"\w+"


@dataclass(frozen=True)
class _Figure:
    """A result that a memo reports, with the topics that its part names."""

    part: str
    sentence: str
    number: Number
    topics: list[Topic]

    @property
    def claim(self) -> re.Match[str] | None:
        """Its opening words, if it is a plain claim."""
        return _OPENING.fullmatch(self.number.before) if _CLOSING.match(self.number.after) else None

    def matches(self, words: str) -> bool:
        """Whether the region has such a figure, among those that these words could be about."""
        return self.number.agrees_with([known for topic in self.topics for known in topic.figures_for(words)])


def _figures(memo: Memo, facts: Facts) -> Iterator[_Figure]:
    for part in ("evidence", "reliance", "failure", "rejected"):
        topics = [facts.overall, *among(facts.topics, getattr(memo, part))]
        for sentence in sentences(getattr(memo, part)):
            yield from (_Figure(part, sentence, number, topics) for number in results(sentence))


def mark_claims(memo: Memo, facts: Facts) -> None:
    """`evidence` has the model's WAPE and the average's, and no plainly stated figure is false."""
    of_region = not among([*facts.failed, *facts.groups], memo.evidence)
    for figure in _figures(memo, facts):
        if not (claim := figure.claim):
            continue
        number, words = figure.number, quoted(figure.sentence)
        if not figure.matches(figure.sentence):
            raise Wrong(
                "wrong-figure", f"In `{figure.part}`, {number.value:g} isn't your region's figure: {words}"
            )
        overall = of_region and figure.part == "evidence" and claim["subject"] == "model" and claim["scores"]
        if overall and number.agrees_with(facts.baseline) and not number.agrees_with(facts.model):
            raise Wrong("swapped", f"This gives the model the average's WAPE: {words}")
    mark_figures(memo, replace(facts, unchecked=[_AnySentence("")]))


def unconfirmed(memo: Memo, facts: Facts) -> list[str]:
    """The figures that match none of the region's, each with its sentence. They may still be true."""
    return [
        f"{figure.number.value:g} in {quoted(figure.sentence)}"
        for figure in _figures(memo, facts)
        # A doubt costs nothing, so a plain claim is held to its own words: "misses by" is no gap or upkeep.
        if not figure.matches(figure.claim[0].replace(" by ", " ") if figure.claim else figure.sentence)
    ]
