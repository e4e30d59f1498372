"""Menus and settings, and which of them some words mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from lxml import etree

from ..names import covers, fold, stems

# Words that say "take me there", and name no place.
_ASKING = stems("where how do i can set up setup find go change configure create add new manage menu option enable")


@dataclass(frozen=True)
class Place:
    kind: str
    steps: tuple[str, ...]
    url: str
    help: str = ""
    other_words: str = ""  # that it is found by too

    @property
    def path(self) -> str:
        return " > ".join(self.steps)


def best(search: str, places: Iterable[Place], limit: int) -> list[Place]:
    """A word counts most in a place's own name. Of two equal places, the one with less else in its name wins."""
    wanted = stems(search) - _ASKING or stems(search)
    scored = []
    for place in places:
        name = stems(place.steps[-1])
        texts = ((3, name), (2, stems(place.other_words)), (1, stems(f"{place.path} {place.help}")))
        hits = [max(weight * covers(words, {word}) for weight, words in texts) for word in wanted]
        if any(hits):
            # Small words can be part of a name: "by-products" are not products.
            is_quoted = " " in fold(place.steps[-1]) and f" {fold(place.steps[-1])} " in f" {fold(search)} "
            scored.append((sum(map(bool, hits)), sum(hits) + is_quoted, -len(name), place))
    scored.sort(key=lambda item: item[:3], reverse=True)
    return [place for _found, score, _size, place in scored[:limit] if score * 2 > scored[0][1]]


def read_settings(arch: str, labels: dict[str, str], root: str) -> Iterator[Place]:
    """``labels`` are those of the fields, which name a setting that has no title."""
    for app in etree.fromstring(arch).iter("app"):
        for setting in app.iter("setting"):
            if any(node.get("invisible") in ("1", "True") for node in (setting, *setting.iterancestors())):
                continue
            fields = [node.get("string") or labels.get(node.get("name"), "") for node in setting.iter("field")]
            title = setting.get("string") or next(iter(fields), "")
            block = next((node.get("title") for node in setting.iterancestors("block")), None)
            steps = tuple(filter(None, (root, app.get("string"), block, title)))
            url = f"/odoo/settings#{setting.get('id') or app.get('name')}"
            if title:
                yield Place("setting", steps, url, setting.get("help", ""), " ".join(fields))
