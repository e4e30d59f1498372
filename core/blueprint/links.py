"""Merges the links between steps."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from .answer import BranchDraft, StepDraft
from .document import Pair

Links = dict[Pair, str]


@dataclass(frozen=True)
class Wiring:
    """The links in an answer. ``closed`` steps list all that follows them; ``new`` ones are not stored yet."""

    links: Links
    closed: set[str]
    new: set[str]


def read_wiring(
    drafts: dict[str, StepDraft], branches: list[BranchDraft], names: dict[str, str], new: set[str]
) -> Wiring:
    """``drafts`` is keyed by final id, and ``names`` maps whatever the model calls a step to that id."""
    named = [(key, names.get(target), "") for key, draft in drafts.items() for target in draft.next or ()]
    named += [(names.get(branch.source, ""), names.get(branch.target), branch.label) for branch in branches]
    links: Links = {}
    for source, target, label in named:
        if source and target and source != target:
            links[source, target] = " / ".join(dict.fromkeys(filter(None, (links.get((source, target)), label))))
    closed = {key for key, draft in drafts.items() if draft.next is not None}
    sources, targets = closed | {a for a, _b in links}, {b for _a, b in links}
    for a, b in pairwise(drafts):
        if a not in sources and b not in targets and new & {a, b} and drafts[b].type != "trigger":
            links[a, b] = ""  # Where the model says nothing, a new step runs in the order listed.
    return Wiring(links, closed, new)


def rewire(base: Links, wiring: Wiring, changed: set[str], dropped: set[str], unlinked: set[Pair]) -> Links:
    """The links that the model may have. Only a ``changed`` step's exits are its to rearrange."""
    orphaned = {a for a, b in base if b in dropped}
    links = dict(base)
    for (a, b), label in wiring.links.items():
        if (a, b) in base:
            if label and (a in changed or not base[a, b]):
                links[a, b] = label
        elif a in changed or wiring.new & {a, b} or ((label or a in orphaned) and (a, b) not in unlinked):
            links[a, b] = label
    added = {pair: label for pair, label in links.items() if pair not in base}

    for (a, b), label in base.items():
        if (a, b) in wiring.links or b in dropped:
            continue
        inserted = [
            key
            for source, key in added
            if source == a and key in wiring.new and b in _reached_through(key, wiring.new, added)
            if a in wiring.closed or added[a, key] in ("", label)
        ]
        if inserted:
            links[a, inserted[0]] = added[a, inserted[0]] or label
        if inserted or (a in changed and a in wiring.closed):
            del links[a, b]

    rerouted = {a for a, _b in added}
    for (a, gone), label in base.items():
        if gone in dropped:
            for b in _reached_through(gone, dropped, base):
                if a != b and (a not in rerouted or (a, b) in links) and not links.get((a, b)):
                    links[a, b] = "" if (a, b) in base else label
    return links


def unmet(wiring: Wiring, base: Links, links: Links, ids: Collection[str]) -> list[str]:
    """The steps whose exits are not as the answer gave them."""
    missing = [
        a
        for (a, b), label in wiring.links.items()
        if a in ids and b in ids and ((a, b) not in links or label not in ("", links[a, b]))
    ]
    kept = [a for a, b in links if a in wiring.closed and (a, b) in base and (a, b) not in wiring.links]
    return list(dict.fromkeys(missing + kept))


def keep_hand_edits(base: Links, current: Links, wanted: Links, ids: Collection[str]) -> Links:
    """``wanted``, less what the user removed and plus what the user added or relabelled, between existing steps."""
    links = {pair: label for pair, label in wanted.items() if pair in current or pair not in base}
    links |= {pair: label for pair, label in current.items() if base.get(pair) != label}
    return {(a, b): label for (a, b), label in links.items() if a in ids and b in ids}


def _reached_through(start: str, passable: set[str], links: Links) -> list[str]:
    """The first steps outside ``passable`` on the paths from ``start``, which is inside it."""
    inside = [start]
    for key in inside:
        inside.extend(b for a, b in links if a == key and b in passable and b not in inside)
    return [b for a, b in links if a in inside and b not in passable]
