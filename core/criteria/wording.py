"""What SAM itself says about criteria, as opposed to what the model says."""

from ..translator import Translator
from .review import Clash
from .shapes import Action, Criterion


def describe_action(env: Translator, action: Action) -> str:
    """A line made from the change itself, so it is true whatever the model claimed."""
    before, after = action.before, action.after
    if before is None:
        return env._("Created '%(name)s' (%(rating)s)", name=after.name, rating=_rating(env, after))
    if action.type == "delete":
        return env._("Archived '%s'", after.name)
    if changes := _differences(env, before, after):
        return env._("Updated '%(name)s' %(changes)s", name=before.name, changes=", ".join(changes))
    return env._("'%s' needed no change", after.name)


def describe_clash(env: Translator, clash: Clash) -> str:
    first, second = clash.first.name, clash.second.name
    if clash.kind == "duplicate":
        return env._("'%(first)s' and '%(second)s' look like duplicates.", first=first, second=second)
    if clash.kind == "opposite":
        return env._(
            "'%(first)s' and '%(second)s' seem to conflict: a vendor cannot meet both.", first=first, second=second
        )
    return env._(
        "'%(first)s' (%(one)s) and '%(second)s' (%(other)s) are alike, but their ratings conflict.",
        first=first,
        one=_rating(env, clash.first),
        second=second,
        other=_rating(env, clash.second),
    )


def ask_which(env: Translator, candidates: list[Criterion]) -> str:
    choices = "\n".join(f"- **{criterion.name}** ({_rating(env, criterion)})" for criterion in candidates)
    return env._("Several criteria match, so I changed nothing. Which one do you mean?") + f"\n\n{choices}"


def _differences(env: Translator, before: Criterion, after: Criterion) -> list[str]:
    labels = _labels(env)
    changes = []
    if before.name != after.name:
        changes.append(env._("name to '%s'", after.name))
    if before.importance != after.importance:
        old, new = labels[before.importance], labels[after.importance]
        changes.append(env._("importance from %(old)s to %(new)s", old=old, new=new))
    if before.type != after.type:
        changes.append(env._("type from %(old)s to %(new)s", old=labels[before.type], new=labels[after.type]))
    if before.description != after.description:
        changes.append(env._("description"))
    if before.isArchived != after.isArchived:
        changes.append(env._("status to archived") if after.isArchived else env._("status to active"))
    return changes


def _rating(env: Translator, criterion: Criterion) -> str:
    labels = _labels(env)
    return env._(
        "%(importance)s priority, %(type)s", importance=labels[criterion.importance], type=labels[criterion.type]
    )


def _labels(env: Translator) -> dict[str, str]:
    return {
        "low": env._("low"),
        "medium": env._("medium"),
        "high": env._("high"),
        "feature": env._("feature"),
        "technical": env._("technical"),
        "business": env._("business"),
        "compliance": env._("compliance"),
    }
