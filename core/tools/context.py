from ..llm.profile import Profile
from ..location.screen import DomainSpec, Screen


class ToolContext(dict):
    """What a tool knows of its caller. It holds no cursor, so one serves a whole turn.

    It is also the ``location`` dictionary of ``introspect``, which is how tools were first given it.
    """

    def __init__(self, screen: Screen | None, domain: DomainSpec, profile: Profile, company_ids: list[int]) -> None:
        super().__init__((screen or Screen(company_ids=company_ids)).as_json())
        self.screen = screen
        self.domain = domain
        self.profile = profile
        self.company_ids = company_ids
        self.is_admitted = False  # set by a turn, whose limits were checked when it began
        self.result_characters = 0  # of all calls so far
        self.seen: dict[str, int] = {}  # what tools keep from one call to the next, such as a revision

    def screen_of(self, model: str) -> Screen | None:
        return self.screen if self.screen and self.screen.model == model else None
