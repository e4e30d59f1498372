"""What SAM itself says about criteria, as opposed to what the model says."""

from ..names import Translate
from .review import Clash
from .shapes import Action, Criterion


def describe_action(_: Translate, action: Action) -> str:
    """A line made from the change itself, so it is true whatever the model claimed."""
    before, after = action.before, action.after
    if before is None:
        return _("Created '%(name)s' (%(rating)s)", name=after.name, rating=_rating(_, after))
    if action.type == "delete":
        return _("Archived '%s'", after.name)
    if changes := _differences(_, before, after):
        return _("Updated '%(name)s' %(changes)s", name=before.name, changes=", ".join(changes))
    return _("'%s' needed no change", after.name)


def describe_clash(_: Translate, clash: Clash) -> str:
    first, second = clash.first.name, clash.second.name
    if clash.kind == "duplicate":
        return _("'%(first)s' and '%(second)s' look like duplicates.", first=first, second=second)
    if clash.kind == "opposite":
        return _(
            "'%(first)s' and '%(second)s' seem to conflict: a vendor cannot meet both.", first=first, second=second
        )
    return _(
        "'%(first)s' (%(one)s) and '%(second)s' (%(other)s) are alike, but their ratings conflict.",
        first=first,
        one=_rating(_, clash.first),
        second=second,
        other=_rating(_, clash.second),
    )


def ask_which(_: Translate, candidates: list[Criterion]) -> str:
    choices = "\n".join(f"- **{criterion.name}** ({_rating(_, criterion)})" for criterion in candidates)
    return _("Several criteria match, so I changed nothing. Which one do you mean?") + f"\n\n{choices}"


def _differences(_: Translate, before: Criterion, after: Criterion) -> list[str]:
    labels = _labels(_)
    changes = []
    if before.name != after.name:
        changes.append(_("name to '%s'", after.name))
    if before.importance != after.importance:
        old, new = labels[before.importance], labels[after.importance]
        changes.append(_("importance from %(old)s to %(new)s", old=old, new=new))
    if before.type != after.type:
        changes.append(_("type from %(old)s to %(new)s", old=labels[before.type], new=labels[after.type]))
    if before.description != after.description:
        changes.append(_("description"))
    if before.isArchived != after.isArchived:
        changes.append(_("status to archived") if after.isArchived else _("status to active"))
    return changes


def _rating(_: Translate, criterion: Criterion) -> str:
    labels = _labels(_)
    return _("%(importance)s priority, %(type)s", importance=labels[criterion.importance], type=labels[criterion.type])


def _labels(_: Translate) -> dict[str, str]:
    return {
        "low": _("low"),
        "medium": _("medium"),
        "high": _("high"),
        "feature": _("feature"),
        "technical": _("technical"),
        "business": _("business"),
        "compliance": _("compliance"),
    }
