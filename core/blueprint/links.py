"""Merges the links between steps."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from .answer import BranchDraft, StepDraft
from .document import Pair

Links = dict[Pair, str]


@dataclass(frozen=True)
class Wiring:
    """The links in an answer. ``closed`` steps list all that follows them; ``sent`` are all the steps it holds."""

    links: Links
    closed: set[str]
    sent: set[str]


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
    return Wiring(links, closed, set(drafts))


def rewire(base: Links, wiring: Wiring, forgotten: set[str], dropped: set[str], may_cut: bool) -> Links:
    """The links that the model wants. ``forgotten`` steps were left out unasked, and keep their place in the flow."""
    added = {
        (a, b): label
        for (a, b), label in wiring.links.items()
        if (a, b) not in base and (label or b not in _reached_through(a, forgotten, base))
    }
    sources, targets = {a for a, _b in added}, {b for _a, b in added}

    def is_replaced(a: str, b: str) -> bool:
        if (a, b) in wiring.links or b not in wiring.sent or a not in wiring.sent:
            return b in targets and a in sources and (a, b) not in wiring.links
        return (a in wiring.closed and may_cut) or (b in targets and a in wiring.closed | sources)

    links = {pair: wiring.links.get(pair) or label for pair, label in base.items() if not is_replaced(*pair)} | added
    for (a, gone), label in base.items():
        if gone in dropped and a not in sources:
            for b in _reached_through(gone, dropped, base, start_inside=True):
                if a != b:
                    links.setdefault((a, b), label)
    return links


def keep_hand_edits(base: Links, current: Links, wanted: Links, ids: Collection[str]) -> Links:
    """``wanted``, less what the user removed and plus what the user added or relabelled, between existing steps."""
    links = {pair: label for pair, label in wanted.items() if pair in current or pair not in base}
    links |= {pair: label for pair, label in current.items() if base.get(pair) != label}
    return {(a, b): label for (a, b), label in links.items() if a in ids and b in ids}


def _reached_through(start: str, passable: set[str], links: Links, start_inside: bool = False) -> list[str]:
    """The first steps outside ``passable`` on the paths from ``start`` that go through it."""
    inside = [start] if start_inside else [b for a, b in links if a == start and b in passable]
    for key in inside:
        inside.extend(b for a, b in links if a == key and b in passable and b not in inside)
    return [b for a, b in links if a in inside and b not in passable]
