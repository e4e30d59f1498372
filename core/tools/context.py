from collections.abc import Callable
from dataclasses import dataclass, field

from ..llm.profile import Profile
from ..location.screen import DomainSpec, Screen
from .arguments import MAX_ROWS
from .terms import Meaning


@dataclass
class ToolContext:
    """What a tool knows of its caller. It holds no cursor, so one serves a whole turn."""

    screen: Screen | None
    domain: DomainSpec
    profile: Profile
    company_ids: list[int]
    is_admitted: bool = False  # the caller's limits were checked already, or do not apply
    result_characters: int = 0  # of all calls so far
    file_ids: list[int] = field(default_factory=list)  # the attachments that the user added to the conversation
    question_id: int | None = None  # in a chat: the message that is being answered
    document_id: int | None = None  # that of this message, if it has one and no other file
    seen: dict[str, int] = field(default_factory=dict)  # what tools keep from one call to the next, such as a revision
    saved_filters: dict[int, tuple[Meaning, ...]] = field(default_factory=dict)  # by user, once they are read
    unverified: Callable[[str], list[str]] | None = None  # in a chat: the figures of a text that no result holds
    is_download: bool = False  # the table goes into a file, and not to a model
    max_rows: int = MAX_ROWS
    text_size: int | None = None  # else each tool's own
    seconds: float | None = None  # else the setting

    def screen_of(self, model: str) -> Screen | None:
        return self.screen if self.screen and self.screen.model == model else None
