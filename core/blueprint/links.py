"""Merges the links between steps."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise, product

from .answer import BranchDraft, StepDraft, blanks
from .document import Pair

Links = dict[Pair, str]
OR = " | "  # between the conditions of one link; people write a slash within one, as in "EUR / month"


@dataclass(frozen=True)
class Wiring:
    """The links in an answer. ``closed`` steps list all that follows them; ``new`` ones are not stored yet."""

    links: Links
    closed: set[str]
    new: set[str]
    unlabelled: set[Pair]  # sent as branches with an empty label

    @property
    def beside_new(self) -> set[str]:
        return {key for pair in self.links if self.new & set(pair) for key in pair}


def read_wiring(
    drafts: dict[str, StepDraft], branches: list[BranchDraft], names: dict[str, str], new: set[str]
) -> Wiring:
    """``drafts`` is keyed by final id, and ``names`` maps whatever the model calls a step to that id."""
    named = [(key, names.get(target), "") for key, draft in drafts.items() for target in draft.next or ()]
    named += [(names.get(branch.source, ""), names.get(branch.target), branch.label) for branch in branches]
    links: Links = {}
    for source, target, label in named:
        if source and target and source != target:
            links[source, target] = _either(links.get((source, target), ""), label)
    closed = {key for key, draft in drafts.items() if draft.next is not None}
    sources, targets = closed | {a for a, _b in links}, {b for _a, b in links}
    for a, b in pairwise(drafts):
        if a not in sources and b not in targets and new & {a, b} and drafts[b].type != "trigger":
            links[a, b] = ""  # Where the model says nothing, a new step runs in the order listed.
    blank = {(names.get(one.source), names.get(one.target)) for one in branches if "label" in blanks(one)}
    return Wiring(links, closed, new, {pair for pair, label in links.items() if pair in blank and not label})


def conditions_of(label: str) -> list[str]:
    return label.split(OR)


def _either(*labels: str) -> str:
    return OR.join(dict.fromkeys(part for label in labels for part in conditions_of(label) if part))


def rewire(base: Links, wiring: Wiring, changed: set[str], dropped: set[str], unlinked: set[Pair]) -> Links:
    """The links that the model may have. Only a ``changed`` step's exits are its to rearrange."""
    orphaned = {a for a, b in base if b in dropped}
    links = dict(base)
    for (a, b), label in wiring.links.items():
        if (a, b) in base:
            if (label or (a, b) in wiring.unlabelled) and (a in changed or not base[a, b]):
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

    # What led to a removed step leads to what followed it, unless the answer gives that case a way of its own.
    for (a, gone), way_in in base.items():
        if gone not in dropped:
            continue
        new_exits = [other for (source, _b), other in added.items() if source == a]
        is_rerouted = any(not way_in or other in ("", way_in) for other in new_exits)
        for b, label in _ways_round(gone, way_in, dropped, base):
            is_relabelled = wiring.links.get((a, b)) not in (None, "", base.get((a, b)))
            if (a, b) in added:
                links[a, b] = links[a, b] or label
            elif a == b or is_rerouted or is_relabelled:
                continue
            elif (a, b) not in links:
                links[a, b] = label
            elif links[a, b]:
                # Two cases now go the same way. A link with no label takes every case that is left.
                links[a, b] = label and _either(links[a, b], label)
    return links


def joined(links: Links, dropped: set[str]) -> Links:
    """The links that are left without these steps, whose neighbours are joined."""
    rewired = rewire(links, Wiring({}, set(), set(), set()), set(), dropped, set())
    return {pair: label for pair, label in rewired.items() if not dropped & set(pair)}


def _ways_round(gone: str, label: str, dropped: set[str], links: Links) -> list[tuple[str, str]]:
    """Each step that follows, with its condition. Where the way forks, that has the fork's too, or all would run."""
    inside, ways = {gone: label}, []
    for key in (queue := [gone]):
        exits = {b: own for (a, b), own in links.items() if a == key}
        for b, own in exits.items():
            condition = _both(inside[key], own if len(exits) > 1 else "")
            if b not in dropped:
                ways.append((b, condition))
            elif b not in inside:
                inside[b] = condition
                queue.append(b)
    return ways


def _both(first: str, second: str) -> str:
    return _either(*(", ".join(filter(None, pair)) for pair in product(conditions_of(first), conditions_of(second))))


def unmet(wiring: Wiring, base: Links, links: Links, ids: Collection[str]) -> list[str]:
    """The steps whose exits are not as the answer gave them."""
    missing = [
        a
        for (a, b), label in wiring.links.items()
        if a in ids and b in ids and ((a, b) not in links or _either(links[a, b], label) != links[a, b])
    ]
    labelled = [a for a, b in sorted(wiring.unlabelled) if base.get((a, b)) and links.get((a, b))]
    kept = [a for a, b in links if a in wiring.closed and (a, b) in base and (a, b) not in wiring.links]
    return list(dict.fromkeys(missing + labelled + kept))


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
