"""A criterion, and the answer that the model is asked for."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StrictBool, StrictStr, model_validator

from ..flow import Json
from ..text import lowered

NAME_LIMIT = 200  # characters
DESCRIPTION_LIMIT = 4_000  # characters
CONTENT = {"name", "description", "importance", "type"}


Importance = Annotated[Literal["low", "medium", "high"], BeforeValidator(lowered)]
Kind = Annotated[Literal["feature", "technical", "business", "compliance"], BeforeValidator(lowered)]


class Criterion(BaseModel):
    # A client replaces its criterion with the one in an update, so keys of its own must come back.
    model_config = ConfigDict(frozen=True, extra="allow")

    id: StrictStr = Field(pattern=r"\S", max_length=NAME_LIMIT)
    name: StrictStr = Field(pattern=r"\S", max_length=NAME_LIMIT)
    description: Annotated[StrictStr, BeforeValidator(lambda value: "" if value is None else value)] = Field(
        "", max_length=DESCRIPTION_LIMIT
    )
    importance: Importance
    type: Kind
    isArchived: StrictBool = False


class Draft(BaseModel):
    """The fields to set. Null keeps the stored value."""

    id: str | None = None
    name: str | None = None
    description: str | None = None
    importance: Importance | None = None
    type: Kind | None = None
    isArchived: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, value: object) -> object:
        """A blank description clears it, unless the model left blank whatever it does not change."""
        if not isinstance(value, dict):
            return value
        values = {key: item.strip() if isinstance(item, str) else item for key, item in value.items()}
        if [key for key, item in values.items() if item == ""] == ["description"]:
            return values
        return {key: item for key, item in values.items() if item != ""}


class Proposal(BaseModel):
    type: Annotated[Literal["create", "update", "delete"], BeforeValidator(lowered)]
    criterion: Draft | None = None
    criterion_id: str | None = None
    summary: str


class Answer(BaseModel):
    message: str
    actions: list[Proposal]


@dataclass(frozen=True)
class Action:
    """A checked proposal. ``before`` is None for a new criterion."""

    type: str
    before: Criterion | None
    after: Criterion
    summary: str

    def to_json(self) -> Json:
        if self.type == "delete":
            return {"type": self.type, "criterion_id": self.after.id, "summary": self.summary}
        return {"type": self.type, "criterion": self.after.model_dump(), "summary": self.summary}


@dataclass(frozen=True)
class Project:
    name: str
    description: str
    category: str
    criteria: list[Criterion]


def active(criteria: list[Criterion]) -> list[Criterion]:
    return [criterion for criterion in criteria if not criterion.isArchived]
