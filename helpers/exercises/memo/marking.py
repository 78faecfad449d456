"""The marks that read a memo's words. Each returns what it found, or raises `Wrong`.

A program can't follow an argument, so each mark asks one narrow question of one named part, and gives the
benefit of the doubt. Whether the memo is any good is for a person, with `rubric.md`.
"""

import re
from collections.abc import Sequence

from helpers.exercises.authoring import Wrong

from .document import CHOICES, MOST_WORDS, PARTS, Memo, is_blank
from .facts import Facts, Topic, among
from .figures import BASELINE
from .gate import readable
from .numbers import numbers
from .wording import plain, quoted, says, sentences

HINTS = {
    "parts": [
        "Each part answers one question that the team would ask. A sentence or two is enough.",
        "Fill in every part but `author` and `notes`, in your own words, and run the memo's cell again.",
        f"If it runs over {MOST_WORDS} words, move the workings to `notes` and keep the conclusions.",
    ],
    "figures": [
        "A WAPE means nothing alone. What does the team get today, without the model?",
        "In `evidence`, give the model's overall WAPE and the baseline's, from the same weeks.",
        "Copy each figure from a table, and name what it is about (the group, the column) in the same part.",
    ],
    "reliance": [
        "Which measure of importance was taken on weeks that the model had never seen?",
        "In `reliance`, name the columns that cost the most WAPE points when shuffled.",
        "If you mention a column that only looks important, say that the model doesn't need it.",
    ],
    "failure": [
        "The highest WAPE may only mark a group that is hard for any forecast.",
        "Look for a group where the model does worse than the baseline, in more than one period.",
        "Name that group in `failure`, and say who there gets the empty shelves or the waste.",
    ],
    "trigger": [
        "Could a colleague tell, from your words alone, whether the trigger fired last week?",
        "A trigger names a measure, a line that it must not cross, and a stretch of time.",
        "Try: 'If <measure> is above <a number, or the baseline's> for <so many weeks>, <who> does <what>.'",
    ],
    "decision": [
        "More than one decision can be right. Which ones do your own figures rule out?",
        "Set each tool against the baseline: overall, and for the group that is served worst.",
        f"Set `choice` to one of {', '.join(map(repr, CHOICES))}, and say the same thing in `decision`.",
    ],
}

_NEGATION = r"no|not|\w+n't|cannot|never|nothing|none|neither|nor|without"
_DISMISSAL = (
    rf"{_NEGATION}|noise|arbitrary|random|zero|barely|hardly|little|least|negligible|tiny|only \d+|ignor\w+|"
    r"rather than|instead of|"
    r"impurity|mislead\w+|although|though|despite|unlike|but|looks?|seems?|art[ei]fact|decoy|memori[sz]\w+|"
    r"irrelevant|useless|meaningless|spurious|unimportant|red herring|drop\w*|remov\w+|0(?![.,][5-9])"
)
_CAUSAL = (
    r"(?:caus\w+|drives?|driving|boosts?|increases?|raises?|lifts?|generates?)(?: \w+){0,2} (?:sales|demand)|"
    r"(?:sales|demand) (?:is|are) (?:caused|driven)|(?:will|would|to) sell more|"
    r"makes? (?:people|customers|shoppers) buy"
)
_MEASURE = (
    r"wapes?|mae|mape|rmse|errors?|miss\w*|bias\w*|benefit|gain|lead|gap|advantage|accura\w+|wast\w+|"
    r"lost sales|stock.?outs?|out of stock|empty shel\w+|s(?:ell|old)s?.out|unsold|thrown|binned|costs?|"
    r"too (?:high|low|many|few)|off by|out by|wrong by|complaints?|overrides?|availability|"
    r"(?:over|under).?(?:forecast|order|predict)\w*"
)
# There are endless ways to word a good trigger, so these three only ask for a trace of one.
_RIVAL = (
    rf"{BASELINE}|(?<!on )average(?! (?:error|wape|miss|bias))|avg|rule|spreadsheet|old|incumbent|would have"
)
_RETREAT = r"back to|reverts? to|returns? to|switch(?:es)? to|use"
_COMPARISON = (
    r"than|above|below|under\w*|exceed\w*|los(?:es?|ing|t)(?! sales)|behind|beat\w*|trail\w*|outperform\w*|"
    r"negative|minus|positive|disappears?|vanish\w*|doubles?|twice|hal(?:f|ves)|third|quarter of|fifth|tenth"
)
_VAGUE = (
    r"too|expect\w*|usual\w*|normal\w*|(?:would|'d) like|\w*acceptabl\w+|significant\w*|noticeabl\w+|"
    r"(?:a|the|some|certain|our) (?:threshold|limit|target|level)"
)
_PERIOD = (
    r"\w*(?:day|week|night|month|quarter|year)(?:s|ly|ends?)?|daily|\d*wks?|\d+ ?[dw]|mornings?|"
    r"run|running|in a row|consecutive\w*|successive|easter|festivals?|fires\(\w+"
)


def mark_parts(memo: object, parts: Sequence[str] = PARTS) -> str:
    """Each of `parts` is written, in sentences of its own, and together they fit on a page."""
    memo = readable(memo, *parts)
    texts = [plain(getattr(memo, part)) for part in parts]
    if twins := [part for part, text in zip(parts, texts, strict=True) if texts.count(text) > 2]:
        raise Wrong("missing-part", f"`{twins[0]}` and `{twins[1]}` say the same. Each has its own question.")
    words = len(memo.text.split())
    if words > MOST_WORDS:
        raise Wrong(
            "too-long",
            f"The memo has {words} words, and a page holds {MOST_WORDS}. Keep the conclusions, and move the "
            "workings to `notes`.",
        )
    return f"Every part is there, in {words} words."


def mark_reliance(memo: object, facts: Facts) -> str:
    """`reliance` names a column that the model needs, and isn't taken in by one that it doesn't."""
    memo = readable(memo, "reliance")
    lines, comment = sentences(memo.reliance), _causal_comment(memo)
    for decoy in facts.decoys:
        # The verdict on a column often comes a sentence later: "The forest ranks it second. That is noise."
        passages = [" ".join(lines[n : n + 2]) for n, line in enumerate(lines) if says(decoy.pattern, line)]
        if passages and not any(says(_DISMISSAL, passage) for passage in passages):
            raise Wrong(
                "decoy",
                f"`reliance` counts {decoy.name} among the columns that the model needs. What happens to the "
                f"WAPE when it is shuffled in weeks that the model has never seen?{comment}",
            )
    if not among(facts.relied_on, memo.reliance):
        raise Wrong(
            "no-column",
            "`reliance` names none of the columns that the model needs most. Which cost the most WAPE points "
            f"when shuffled? If you use the team's words for one, add its name in brackets.{comment}",
        )
    return f"You name what the model relies on.{comment}"


def _causal_comment(memo: Memo) -> str:
    for sentence in sentences(memo.text):
        if says(_CAUSAL, sentence) and not says(rf"{_NEGATION}|whether|assumes?|expects?", sentence):
            return (
                f" A comment, which costs no marks: {quoted(sentence)} reads as a cause. Importance and SHAP "
                "describe the model. They don't say what sales would do if the team changed something."
            )
    return ""


def mark_failure(memo: object, facts: Facts) -> str:
    """`failure` singles out the group that the model really fails, or says that there is none."""
    text = readable(memo, "failure").failure
    if not facts.failed:
        if says(rf"{_NEGATION}|nobody|nowhere|every\w*|all|each|alike|evenly|equally", text):
            return "No group is worse off, and you say so."
        raise Wrong(
            "wrong-group",
            "Among many groups, one is always the worst. Does the one in `failure` really lose to the "
            "baseline, by more than chance? If no group does, say so.",
        )
    blamed = [line for line in sentences(text) if any(_blames(line, group, text) for group in facts.failed)]
    if not blamed and (others := among(facts.groups, text)):
        raise Wrong(
            "wrong-group",
            f"`failure` points to {others[0].name}, and misses the group that the model serves worst. A high "
            "WAPE may only mean hard to forecast. Who would be better off with the baseline?",
        )
    if not blamed:
        raise Wrong(
            "no-group",
            "`failure` doesn't name the group that the model serves worst, and a good average hides it. "
            "Who would be better off with the baseline? Use the name that the tables use.",
        )
    contrast = r"but|except|only|while|whereas|worst|unlike|apart|though|although|however"
    listed = (sum(bool(among(facts.groups, item)) for item in line.split(",")) for line in blamed)
    if min(listed) >= 4 and not says(contrast, text):
        raise Wrong(
            "every-group", "`failure` lists many groups alike. Which one should the team worry about?"
        )
    return "You name the group that the model fails."


def _blames(sentence: str, group: Topic, part: str) -> bool:
    """Whether the sentence names the group, other than to say that all is well there."""
    fine = (
        r"(?:is|are|does|do|looks?|seems?) (?:fine|well(?! \w)|ok|okay|unaffected|no problem|not a problem)"
    )
    praise = (
        rf"(?:well|fine|good|robust|helps|gains)\b.*\b(?:even|including) (?:\w+ ){{0,2}}{group.pattern}\W*$"
    )
    cleared = re.search(praise, plain(part)) and not says(rf"{_NEGATION}|but|worse|harm\w*", part)
    return says(f"{group.pattern}(?! {fine}(?!,? (?:on|most|until|except|but)))", sentence) and not cleared


def mark_trigger(memo: object) -> str:
    """Someone in particular could tell from `owner` and `trigger` whether it is time to act."""
    memo = readable(memo, "trigger")
    watch = f"{memo.owner}\n\n{memo.trigger}"
    if not _has_a_line(memo.trigger, watch):
        if not says(_MEASURE, watch):
            raise Wrong(
                "no-measure",
                "`trigger` doesn't say what is measured. Name something that can be worked out from the "
                "sales: WAPE, bias, waste, lost sales, or the benefit over the baseline.",
            )
        raise Wrong(
            "no-threshold",
            "Two people could disagree on whether this trigger has fired. Give the line that must not be "
            "crossed: a number, or the baseline's own error.",
        )
    if not says(_PERIOD, re.sub(BASELINE, "", " ".join(plain(watch).split()))):
        raise Wrong(
            "no-period",
            "Over what stretch of time is it measured? One bad day is noise, and a bad year is too late.",
        )
    nobody = r"(some|any|every|no) ?(one|body)\b(?! (from|in|on|at)\b)|whoever|(we|us|they|(the )?team)\W*$"
    if is_blank(memo.owner) or re.match(nobody, plain(memo.owner)):
        raise Wrong("no-owner", "What everyone watches, nobody watches. Put a name or a job in `owner`.")
    return "The trigger has a line, a period and an owner."


def _has_a_line(trigger: str, watch: str) -> bool:
    """Whether there is a number that isn't the period, a rival to lose to, or a firm comparison."""
    if any(not (number.is_period or number.is_name) for number in numbers(trigger)):
        return True
    # The rival that a trigger sends you back to is not a line: "if it gets bad, return to the average".
    rival = says(_RIVAL, re.sub(rf"\b(?:{_RETREAT})\b[^,.;]*", "", plain(watch)))
    return rival or (bool(says(_COMPARISON, watch) or re.search("[<>≤≥]", watch)) and not says(_VAGUE, watch))


def mark_decision(memo: object, facts: Facts) -> str:
    """`choice` is one that the evidence allows, and `decision` doesn't say the opposite."""
    memo = readable(memo, "decision")
    if memo.chosen is None:
        raise Wrong("no-choice", f"Set `choice` to exactly one of {', '.join(map(repr, CHOICES))}.")
    if memo.chosen not in facts.choices:
        reason = "Set each tool against the baseline, overall and for the group that is served worst."
        raise Wrong(
            "against-evidence",
            f"The evidence doesn't support '{memo.chosen}'. {facts.why_not.get(memo.chosen, reason)}",
        )
    lead = r"(?:(?:we|i) (?:should|will|recommend(?: that we)?) )?"
    the_model = r"(?:use|ship|adopt|deploy) (?:the|\w+'s) model(?: at all| anywhere| everywhere)?[.!]?"
    refusing = rf"{lead}(?:(?:do )?not|don't|never) {the_model.replace('| everywhere', '')}"
    opposite = refusing if memo.chosen in ("model", "mix") else lead + the_model
    for sentence in sentences(memo.decision):
        if re.fullmatch(opposite, plain(sentence)):
            raise Wrong(
                "two-minds",
                f"`choice` is '{memo.chosen}', but `decision` says {quoted(sentence)} Which is it?",
            )
    verdict = "The evidence allows this decision. How well you argue for it is for a person to mark."
    return f"{verdict} {facts.why_not.get(memo.chosen, '')}".strip()
