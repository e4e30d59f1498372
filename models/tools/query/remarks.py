from ....core.tools.kinds import Figure


class Remarks:
    """``notes`` go to the model. ``cautions`` go to the user, in their language, where a figure may mislead."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.cautions: list[str] = []
        self.figures: list[Figure] = []  # those that the notes state

    def add(self, note: str, caution: str | None = None) -> None:
        if note not in self.notes:
            self.notes.append(note)
        if caution and caution not in self.cautions:
            self.cautions.append(caution)
