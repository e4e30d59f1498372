import hashlib
from dataclasses import dataclass, field

from odoo.models import BaseModel

from ....core.changes.preview import Deed, Item
from ....core.text import to_json
from .buttons import Press
from .chatter import Post
from .display import Display
from .form import Form
from .gate import Gate
from .undo import way_to_remove


@dataclass
class Target:
    """One record, and all that a proposal does to it. It happens in the order of these fields."""

    key: str
    form: Form
    active: bool | None = None
    press: Press | None = None
    posts: list[Post] = field(default_factory=list)

    @property
    def record(self) -> BaseModel:
        return self.form.record

    @property
    def is_edited(self) -> bool:
        return bool(self.form.changes)

    def describe(self, gate: Gate) -> tuple[Item, str]:
        """What the card shows, and a digest of it that changes when any of that does."""
        display, form = Display(gate), self.form
        item = Item(
            key=self.key,
            model=self.record._name,
            id=self.record.id or None,
            is_new=not self.record,
            label=display.kind(form),
            name=display.name(form),
            facts=display.facts(form) if self.press and self.record else "",
            rows=display.rows(form),
            lines=display.lines(form),
            deeds=self._deeds(display),
            warnings=display.warnings(form) if self.is_edited or self.press else [],
            no_undo=self._no_undo(),
        )
        basis: list[object] = [display.basis, item["facts"], item["warnings"], self.record and item["name"]]
        basis += [(deed["label"], deed["text"]) for deed in item["deeds"]]
        basis += [deed["rows"] for deed in item["deeds"] if deed["kind"] == "activity"]
        return item, hashlib.sha256(to_json(basis).encode()).hexdigest()

    def _deeds(self, display: Display) -> list[Deed]:
        env, deeds = display.env, []
        if self.active is not None:
            label = env._("Unarchive") if self.active else env._("Archive")
            deeds.append(Deed(kind="archive", label=label, text="", rows=[]))
        if self.press:
            deeds.append(self.press.describe(display))
        return deeds + [post.describe() for post in self.posts]

    def _no_undo(self) -> str:
        env = self.record.env
        if self.press and self.is_edited:
            return env._("%s cannot be undone, nor can the edits before it.", self.press.button.label)
        if self.press:
            return env._("%s cannot be undone.", self.press.button.label)
        if self.record:
            return ""
        return {
            "delete": "",
            "archive": env._("You may not delete such a record, so Undo archives it."),
            "cancel": env._("You may not delete such a record, so Undo cancels it."),
            None: env._("You may not delete such a record, so this cannot be undone."),
        }[way_to_remove(self.record)]
