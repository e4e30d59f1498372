"""What SAM itself says about criteria, as opposed to what the model says."""

from ..translator import Text, _lt, join
from .review import Clash
from .shapes import DESCRIPTION_LIMIT, NAME_LIMIT, Action, Criterion

LABELS = {
    "low": _lt("low"),
    "medium": _lt("medium"),
    "high": _lt("high"),
    "feature": _lt("feature"),
    "technical": _lt("technical"),
    "business": _lt("business"),
    "compliance": _lt("compliance"),
}


def describe_action(action: Action) -> Text:
    """A line made from the change itself, so it is true whatever the model claimed."""
    before, after = action.before, action.after
    if before is None:
        return _lt("Created '%(name)s' (%(rating)s)", name=after.name, rating=_rating(after))
    if action.type == "delete":
        return _lt("Archived '%s'", after.name)
    if changes := _differences(before, after):
        return _lt("Updated '%(name)s' %(changes)s", name=before.name, changes=join(", ", changes))
    return _lt("'%s' needed no change", after.name)


def describe_clash(clash: Clash) -> Text:
    first, second = clash.first.name, clash.second.name
    if clash.kind == "duplicate":
        return _lt("'%(first)s' and '%(second)s' look like duplicates.", first=first, second=second)
    if clash.kind == "opposite":
        return _lt(
            "'%(first)s' and '%(second)s' seem to conflict: a vendor cannot meet both.", first=first, second=second
        )
    return _lt(
        "'%(first)s' (%(one)s) and '%(second)s' (%(other)s) are alike, but their ratings conflict.",
        first=first,
        one=_rating(clash.first),
        second=second,
        other=_rating(clash.second),
    )


def ask_which(candidates: list[Criterion]) -> Text:
    if len(candidates) == 1:
        return _lt("No criterion has exactly that name, so I changed nothing. Do you mean **%s**?", candidates[0].name)
    question = _lt("Several criteria could be meant, so I changed nothing. Which one do you mean?")
    choices = [join("", ["- **", criterion.name, "** (", _rating(criterion), ")"]) for criterion in candidates]
    return join("\n", [question, "", *choices])


def too_long(name: str) -> Text:
    return _lt(
        "'%(name)s' is too long: a name has at most %(short)s characters and a description %(long)s.",
        name=name,
        short=NAME_LIMIT,
        long=DESCRIPTION_LIMIT,
    )


def _differences(before: Criterion, after: Criterion) -> list[Text]:
    changes = []
    if before.name != after.name:
        changes.append(_lt("name to '%s'", after.name))
    if before.importance != after.importance:
        old, new = LABELS[before.importance], LABELS[after.importance]
        changes.append(_lt("importance from %(old)s to %(new)s", old=old, new=new))
    if before.type != after.type:
        changes.append(_lt("type from %(old)s to %(new)s", old=LABELS[before.type], new=LABELS[after.type]))
    if before.description != after.description:
        changes.append(_lt("description") if after.description else _lt("description to nothing"))
    if before.isArchived != after.isArchived:
        changes.append(_lt("status to archived") if after.isArchived else _lt("status to active"))
    return changes


def _rating(criterion: Criterion) -> Text:
    importance, kind = LABELS[criterion.importance], LABELS[criterion.type]
    return _lt("%(importance)s priority, %(type)s", importance=importance, type=kind)
