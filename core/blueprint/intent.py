"""What the user's own words allow. The patterns are English; in another language the model's flags fill in."""

import re

from ..names import covers, stems, tokens
from .document import Step

NEGATION = r"(?:\bnot|n't|\bdont|\bnever|\bwithout)\s+(?:\w+\s+){0,2}$"
REMOVAL = re.compile(
    r"\b(?:remove|delete|drop|skip|cut|scrap|eliminate|merge|combine|replace|split|take out|leave out|get rid of|"
    r"forget|instead of|no need for|(?:don't|dont|do not|no longer) (?:need|want))\b"
)
REMOVAL_AFTER = re.compile(
    r"\b(?:can go|(?:not|n't|no longer) (?:needed|necessary)|unnecessary|be (?:removed|deleted))\b"
)
RESTART = re.compile(
    r"\b(?:start (?:over|again|from scratch)|(?:remove|delete|clear|scrap) (?:everything|all (?:the )?steps))\W*$"
)
CHANGE = re.compile(r"\b(?:rename|call|change|replace|reword|instead|should (?:be|say)|swap|move|reorder)\b")
OTHER_SUBJECT = re.compile(r"\b(?:but|except|keep|leave|add|then|because|since|after|before|with)\b")
POINTING = stems("that this those these one step steps please just")

SUBJECT = r"(?:that|this|it|everything|all|we|i|(?:the|this|my|our) (?:blueprint|workflow|flow|process|draft|plan))"
FINISHED = re.compile(
    rf"{SUBJECT} (?:s|re|m|is|are|am) (?:(?:all|now|really) )?(?:complete|done|finished|final|all set|ready to build)"
    rf"|(?:{SUBJECT} )?(?:all )?(?:looks?|seems) (?:good|great|perfect|right|complete|fine|correct)"
    rf"|(?:let s |lets |you can )?finali[sz]e(?: it| this)?|(?:mark|consider) {SUBJECT} (?:as )?(?:complete|done)"
    r"|thats complete|no (?:more|further|other) (?:changes|questions)"
)
# These end the interview only on their own. After "Gmail and Slack," they end a list.
ENOUGH = re.compile(
    rf"(?:that|this) ?(?:s|is) (?:all|it|everything|perfect)|{SUBJECT} covers (?:it|everything)(?: all)?"
    r"|nothing (?:else|more|further)(?: to add)?|nothing to add"
    r"|(?:all )?(?:done|complete|finished)|all (?:good|set)|lgtm"
)
POLITENESS = re.compile(
    r"^(?:(?:yes|yep|no(?! more| further| other)|nope|ok|okay"
    r"|great|perfect|good|thanks|thank you|i think|so|please)\b ?)+"
    r"|(?: (?:now|to me|for me|thanks|thank you|please|as is|then))+$"
)
RESERVATION = re.compile(
    r"\b(?:but|except|however|although|though|also|one more|not yet|if|when|once|until|(?<!to )(?:add|change))\b|\?"
)
REOPENING = re.compile(r"(?:\bnot|n't) (?:\w+ )?(?:complete|done|finished|ready)\b|\bask me\b")


def says_complete(message: str) -> bool:
    """True for "Thanks, looks good", and not for "Looks good, but…" or "When the order is complete, bill it"."""
    text = _plain(message)
    if RESERVATION.search(text) or REOPENING.search(text):
        return False
    clauses = (POLITENESS.sub("", " ".join(tokens(clause))) for clause in re.split(r"[.,;:!\n—–]| - | and ", text))
    said = [clause for clause in clauses if clause]
    return any(map(FINISHED.fullmatch, said)) or (bool(said) and all(map(ENOUGH.fullmatch, said)))


def could_be_complete(message: str) -> bool:
    """Whether the model may be believed when it reports that the user has finished."""
    return len(tokens(message)) <= 12 and not RESERVATION.search(_plain(message)) and not reopens(message)


def declines(message: str) -> bool:
    return bool(re.fullmatch(r"(?:no|nope|nothing|none)(?: thanks| thank you)?", " ".join(tokens(message))))


def reopens(message: str) -> bool:
    return bool(REOPENING.search(_plain(message)))


def asks_change(message: str) -> bool:
    text = _plain(message)
    return any(_is_meant(text, match) for pattern in (CHANGE, REMOVAL) for match in pattern.finditer(text))


def droppable(message: str, steps: list[Step], omitted: set[str], flagged: set[str]) -> set[str]:
    """Of the steps that the model left out, or flagged as removed, those that the user asked to drop."""
    sentences = re.split(r"[.;!?\n]+", _plain(message))
    if any(
        (match := RESTART.search(part)) and _is_meant(part, match) for text in sentences for part in text.split(",")
    ):
        return omitted | flagged
    phrases = [phrase for sentence in sentences for phrase in _removal_phrases(sentence)]
    named = {step_id for phrase in phrases for step_id in _named_steps(phrase, steps)}
    if named:
        return named & (omitted | flagged)
    if phrases:
        points = any(stems(phrase) <= POINTING or "step" in stems(phrase) for phrase in phrases)
        return flagged or (omitted if points and len(omitted) == 1 else set())
    if REMOVAL.search(_plain(message)):
        return set()
    return {step.id for step in steps if step.id in flagged and covers(stems(message), stems(step.name))}


def _plain(message: str) -> str:
    return message.casefold().replace("’", "'")


def _is_meant(text: str, verb: re.Match[str]) -> bool:
    return not re.search(NEGATION, text[max(0, verb.start() - 40) : verb.start()])


def _removal_phrases(sentence: str) -> list[str]:
    objects = [
        OTHER_SUBJECT.split(sentence[verb.end() :])[0]
        for verb in REMOVAL.finditer(sentence)
        if _is_meant(sentence, verb)
    ]
    objects += [OTHER_SUBJECT.split(sentence[: verb.start()])[-1] for verb in REMOVAL_AFTER.finditer(sentence)]
    return [phrase for text in objects for phrase in re.split(r",|\band\b|\bor\b", text) if phrase.strip()]


def _named_steps(phrase: str, steps: list[Step]) -> set[str]:
    words = stems(phrase) - POINTING
    places = {str(number): step for number, step in enumerate(steps, 1)}
    places |= dict(zip(("first", "second", "third", "fourth", "fifth"), steps, strict=False))
    places |= {"last": steps[-1]} if steps else {}
    if words and words <= set(places):
        return {places[word].id for word in words}
    # Five letters are enough for "notification" to meet "Notify".
    starts = {word[:5] for word in words}
    scores = {step.id: len(starts & _starts(f"{step.name} {step.system}")) for step in steps}
    whole = {step.id for step in steps if _starts(step.name) and _starts(step.name) <= starts}
    best = max(scores.values(), default=0)
    return {key for key, score in scores.items() if score == best and (key in whole or 2 * score >= len(words) > 0)}


def _starts(text: str) -> set[str]:
    return {word[:5] for word in stems(text)}
