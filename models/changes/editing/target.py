import hashlib
from dataclasses import dataclass, field

from odoo.models import BaseModel

from ....core.changes.preview import Deed, Item
from ....core.text import to_json
from .buttons import Click, Press
from .chatter import Post
from .display import Display
from .form import Form
from .gate import Gate
from .messages import Message
from .recipients import foreseen_recipients
from .undo_limits import undo_limit


@dataclass
class Target:
    """One record, and all that a proposal does to it. It happens in the order of these fields."""

    key: str
    form: Form
    active: bool | None = None
    click: Click | None = None
    press: Press | None = None  # made from the click, and shared by a selection
    posts: list[Post | Message] = field(default_factory=list)

    @property
    def record(self) -> BaseModel:
        return self.form.record

    @property
    def is_edited(self) -> bool:
        return bool(self.form.changes)

    def describe(self, gate: Gate) -> tuple[Item, str]:
        """What the card shows, and a digest of it that changes when any of that does, but for its warnings."""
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
            deeds=self._deeds(),
            warnings=display.warnings(form) if self.is_edited or self.press else [],
            recipients=foreseen_recipients(gate, form),
            no_undo=self._no_undo(),
        )
        basis: list[object] = [display.basis, item["facts"], self.record and item["name"]]
        basis += [(deed["label"], deed["text"]) for deed in item["deeds"]]
        basis += [deed["rows"] for deed in item["deeds"]]
        basis += [item["no_undo"], self.press and not self.press.is_selection and self.press.dialog_digest]
        return item, hashlib.sha256(to_json(basis).encode()).hexdigest()

    def _deeds(self) -> list[Deed]:
        env, deeds = self.record.env, []
        if self.active is not None:
            label = env._("Unarchive") if self.active else env._("Archive")
            deeds.append(Deed(kind="archive", label=label, text="", rows=[]))
        if self.press and not self.press.is_selection:
            deeds.append(self.press.deed)
        return deeds + [post.describe() for post in self.posts]

    def _no_undo(self) -> str:
        env = self.record.env
        if any(isinstance(post, Message) for post in self.posts):
            return env._("A message that has been sent cannot be called back.")
        if self.click and self.click.button.only_reads:
            return undo_limit(self.form)
        if self.click and self.is_edited:
            return env._("%s cannot be undone, nor can the edits before it.", self.click.button.label)
        if self.click:
            return env._("%s cannot be undone.", self.click.button.label)
        return undo_limit(self.form)
