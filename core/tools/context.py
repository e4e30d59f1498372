from ..llm.profile import Profile
from ..location.screen import DomainSpec, Screen
from .arguments import MAX_ROWS


class ToolContext:
    """What a tool knows of its caller. It holds no cursor, so one serves a whole turn."""

    def __init__(self, screen: Screen | None, domain: DomainSpec, profile: Profile, company_ids: list[int]) -> None:
        self.screen = screen
        self.domain = domain
        self.profile = profile
        self.company_ids = company_ids
        self.is_admitted = False  # set by a turn, whose limits were checked when it began
        self.result_characters = 0  # of all calls so far
        self.file_ids: list[int] = []  # the attachments that the user added to the conversation
        self.document_id: int | None = None  # that of this message, if it has one and no other file
        self.seen: dict[str, int] = {}  # what tools keep from one call to the next, such as a revision
        self.is_download = False
        self.max_rows = MAX_ROWS
        self.text_size: int | None = None  # else each tool's own
        self.seconds: float | None = None  # else the setting

    def ask_for_all(self, max_rows: int, text_size: int, seconds: float) -> None:
        """For a table that goes into a file, and not to a model."""
        self.is_download = True
        self.max_rows, self.text_size, self.seconds = max_rows, text_size, seconds

    def screen_of(self, model: str) -> Screen | None:
        return self.screen if self.screen and self.screen.model == model else None
