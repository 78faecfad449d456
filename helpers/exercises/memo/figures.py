"""The mark for figures: the model is set against the baseline, and every result cited is a real one.

No list holds every true figure. So one that matches nothing costs the mark only in a sentence whose every
word is known. Any other word may narrow the claim, as "on Saturdays" would, and the figure gets a comment.
"""

import re
from collections.abc import Sequence

from helpers.exercises.authoring import Wrong

from .facts import Facts, Topic, among
from .gate import readable
from .numbers import Number, fractions, in_digits, numbers, results
from .wording import GLUE, quoted, says, sentences

# `owner` and `trigger` hold lines that were chosen, not measured. So does any sentence with an "if".
_REPORTING = ("evidence", "reliance", "failure", "rejected")
_PROPOSING = ("title", "decision", "fallback")  # here a number is a result only beside a measure's name
_SUPPOSING = (
    r"(?:if|^when|whenever|^once)(?!.*(?:shuffl|scrambl|permut))|unless|until|target|aim|goal|threshold|"
    r"trigger|assum\w+|suppos\w+|should (?:the|its|our|wape)"
)

BASELINE = r"baseline|(?:28|twenty.eight).days?(?: \w+)? (?:average|mean)|avg.last.28"
# Only wording as tight as "the model's WAPE is" ties a number to a subject. Looser wording goes either way.
_IS = (
    r"(?:'s?)?(?: (?:wape|error|score))?(?: (?:is|was|has an? \w+ of|had an? \w+ of|gets|scores|misses by)|"
    r"(?<=wape) of|(?<=error) of)(?: about| roughly| only| just)? $"
)
_KNOWN = (
    rf"{BASELINE}|{GLUE}|models?|forecasts?|average|today|chain|overall|test|validation|wapes?|errors?|"
    r"miss\w*|bias|benefit|gain\w*|lead|points?|pts?|pp|per ?cent|units?|sold|shuffling|costs?|columns?|"
    r"had|gets?|got|scor\w+|makes?|achieves?|los(?:es|t)|falls?|drops?|rises?|cuts?|beats?|up|down|out|off|"
    r"about|around|roughly|nearly|just|while|whereas|compared|more|less|any|other|better|worse|worst|"
    r"good|bad|excellent|weeks?|stores?|s"
)
_SUBJECT = r"(?:^|[,;:(] ?|\b(?:while|whereas|but) )(?:the |our |\w+'s )?"


def mark_figures(memo: object, facts: Facts) -> str:
    """`evidence` has the model's WAPE and the baseline's, and each result cited agrees with the data."""
    memo = readable(memo, "evidence")
    count, unconfirmed = 0, []
    for part in (*_REPORTING, *_PROPOSING):
        named = among(facts.topics, getattr(memo, part))
        if part in (*_PROPOSING, "failure"):  # "That takes its WAPE from 45 to 40."
            named += facts.failed
        if part in ("evidence", "rejected"):  # an option's WAPE, whatever the option is called
            named += [Topic("option", figures=option.figures[:1]) for option in facts.others]
        for sentence in sentences(getattr(memo, part)):
            if _reports(sentence, part) and not among(facts.unchecked, sentence):
                for number in results(sentence):
                    if _confirmed(number, sentence, named, facts):
                        count += 1
                    elif _is_plain(number, sentence, facts):
                        raise Wrong(
                            "wrong-figure",
                            f"In `{part}`, {number.value:g} doesn't agree with the data: {quoted(sentence)} "
                            "Look it up again, and say in that sentence what it measures.",
                        )
                    else:
                        unconfirmed.append(f"{number.value:g} in {quoted(sentence)}")
    gaps = [baseline - model for model, baseline in zip(facts.model, facts.baseline, strict=True)]
    compared = _cites(memo.evidence, facts.baseline) or any(
        number.unit == "points" and number.agrees_with(gaps) for number in numbers(memo.evidence)
    )
    if not (compared and _cites(memo.evidence, facts.model)):
        raise Wrong(
            "no-baseline",
            "`evidence` needs two figures side by side, in percent or per 100 sold: the model's overall "
            "WAPE, and the baseline's in the same weeks. If you gave both, look them up again.",
        )
    verdict = f"The model is set against the baseline, and the results checked ({count}) agree with the data."
    if unconfirmed:
        verdict += f" Unconfirmed, so look again, though it costs no mark here: {'; '.join(unconfirmed)}"
    return verdict


def _is_plain(number: Number, sentence: str, facts: Facts) -> bool:
    """Whether, to the end of the number's clause, there are only the case's names and words for a score."""
    opening = "".join(in_digits(sentence).partition(number.before)[:2]) if number.before else ""
    claim = opening + re.split(r";|, (?:and|but|so|which) ", number.after)[0]
    # A column's everyday names, such as "sales", have other meanings too.
    topics = [Topic(topic.name) if topic in facts.relied_on else topic for topic in facts.topics]
    names = sorted((topic.pattern for topic in among(topics, sentence)), key=len, reverse=True)
    rest = re.sub(rf"(?<![a-z]-)\b(?:{'|'.join([*names, _KNOWN])})\b(?!-[a-z])", " ", claim)
    return not re.search("[a-z]", rest)


def _reports(sentence: str, part: str) -> bool:
    if says(_SUPPOSING, sentence):
        return False
    return part in _REPORTING or (says("wapes?|errors?", sentence) and not says("when|where|once", sentence))


def _confirmed(number: Number, sentence: str, named: list[Topic], facts: Facts) -> bool:
    groups = [topic for topic in named if topic in (*facts.failed, *facts.groups)]
    allowed = [figure for topic in (facts.overall, *named) for figure in topic.figures_for(sentence)]
    if number.unit == "points":  # "3 points behind the model", "20 points worse than the chain"
        allowed += [topic.figures[0] - wape for topic in named if topic.figures for wape in facts.model]
    elif says(r"accura\w+", sentence):
        allowed += [100 - figure for figure in allowed]
    else:
        for group in groups:
            about = rf"(?:{_SUBJECT}|(?:^|wape |error )(?:at|in|for) (?:the )?){group.pattern}"
            if group.figures and re.search(rf"{about}(?:,? the model|,? the|,)?{_IS}", number.before):
                allowed = group.figures_for(sentence)
    if not number.agrees_with(allowed):
        return False
    if any(number.agrees_with(group.figures) for group in among(groups, sentence)):
        return True
    sides = ("model|forecast", facts.model, facts.baseline), (BASELINE, facts.baseline, facts.model)
    for subject, own, other in sides:
        tied = re.search(rf"{_SUBJECT}(?:{subject}){_IS}", number.before)
        tied = tied or re.match(rf" ?%? for (?:the )?(?:{subject})(?:$|[.,]| and| against| vs)", number.after)
        if tied and number.agrees_with(other) and not number.agrees_with(own):
            raise Wrong(
                "swapped",
                f"The model's figure and the baseline's have changed places: {quoted(sentence)} "
                "WAPE is an error, so the better forecast has the lower one.",
            )
    return True


def _cites(text: str, wapes: Sequence[float]) -> bool:
    found = numbers(text)
    if says(r"accura\w+", text):
        wapes = [*wapes, *(100 - wape for wape in wapes)]
    return any(number.agrees_with(wapes) for number in found if not number.is_period) or any(
        abs(value / wape - 1) <= 0.12 for value in fractions(text) for wape in wapes
    )
