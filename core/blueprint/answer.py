"""What the model is asked for. JSON mode enforces no schema, so the usual other spellings of each key are read too."""

import re
from typing import Annotated, Any

from pydantic import AliasChoices, BaseModel, BeforeValidator, Field, field_validator, model_validator

from ..flow import Json
from ..names import tokens
from .document import SECTIONS, STEP_LIMIT, TASK_LIMIT, Point, read_point

NAME_LIMIT = 200  # characters
STEP_TYPES = {
    **dict.fromkeys(("trigger", "start", "event"), "trigger"),
    **dict.fromkeys(("action", "process", "task", "notification"), "action"),
    **dict.fromkeys(("decision", "condition", "logic", "branch", "if"), "decision"),
    **dict.fromkeys(("human", "approval", "manual", "review"), "human"),
    **dict.fromkeys(("exception", "error"), "exception"),
}
DRAFT_KEYS = (
    *("steps", "branches", "tasks", "sections"),
    *("removedStepIds", "changedStepIds", "changedFields", "changedSections"),
)
# A stand-in would make an empty section look filled.
STAND_IN = re.compile(r"\W*(?:tbd|tbc|todo|n/?a|null|unknown|not (?:yet )?\w+(?: yet)?|to be \w+)?\W*", re.IGNORECASE)


def _text(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        value = ("\n" if any(len(item) > 40 for item in value) else ", ").join(value)
    elif value is None or type(value) in (int, float):
        value = "" if value is None else str(value)
    return value.strip() if isinstance(value, str) else value


def _line(value: Any) -> Any:
    value = _text(value)
    return " ".join(value.split())[:NAME_LIMIT].strip() if isinstance(value, str) else value


def _items(value: Any) -> Any:
    return [] if value is None else value


def _prose(value: Any) -> str:
    if isinstance(value, dict):
        value = value.get("content", [f"{key}: {_prose(item)}" for key, item in value.items()])
    if isinstance(value, list):
        value = [_prose(item) for item in value]
    text = _text(value)
    return text if isinstance(text, str) and not STAND_IN.fullmatch(text) else ""


Text = Annotated[str, BeforeValidator(_text)]
Line = Annotated[str, BeforeValidator(_line)]
Prose = Annotated[str, BeforeValidator(_prose)]


def _also(*names: str, default: Any = "") -> Any:
    return Field(default, validation_alias=AliasChoices(*names))


def blanks(draft: BaseModel) -> set[str]:
    """The texts that the model sent empty, unlike those that it left out."""
    return {name for name in draft.model_fields_set if getattr(draft, name) == ""}


class _Named(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value


class StepDraft(_Named):
    """``next`` is None if the model did not say what follows."""

    id: Line = _also("id", "stepNumber", "stepId", "step_id", "key", "number")
    name: Line = _also("name", "title", "label")
    type: Line = _also("type", "kind")
    description: Text = _also("description", "summary")
    system: Line = _also("system", "systems", "systemsInvolved")
    model: Line = ""
    data: Prose = ""
    next: list[Line] | None = _also(
        "nextStepIds", "next", "nextSteps", "next_steps", "nextStepId", "connectsTo", "connects_to", default=None
    )
    position: Annotated[Point | None, BeforeValidator(read_point)] = None

    @field_validator("type")
    @classmethod
    def _known_type(cls, value: str) -> str:
        return next((STEP_TYPES[word] for word in tokens(value) if word in STEP_TYPES), "")

    @field_validator("next", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if type(value) in (str, int) else value


class BranchDraft(BaseModel):
    source: Line = _also("from", "source", "fromStepId", "fromStep", "from_step", "parentStep", "parentStepId")
    target: Line = _also("to", "target", "toStepId", "toStep", "to_step", "targetStep", "targetStepId")
    label: Line = _also("label", "condition", "name")


class TaskDraft(_Named):
    name: Line = _also("name", "title")
    description: Text = ""


class Sections(BaseModel):
    business_requirements: Prose = ""
    business_objectives: Prose = ""
    success_criteria: Prose = ""
    systems: Prose = ""
    exceptions: Prose = ""
    human_touchpoints: Prose = ""

    @model_validator(mode="before")
    @classmethod
    def _by_key(cls, value: Any) -> Any:
        if isinstance(value, list):
            value = {str(item.get("key")): item.get("content") for item in value if isinstance(item, dict)}
        if not isinstance(value, dict):
            return value or {}
        spelled = {"".join(tokens(key)): content for key, content in value.items()}
        return {name: spelled[key] for name in SECTIONS if (key := name.replace("_", "")) in spelled}


class Draft(BaseModel):
    steps: Annotated[list[StepDraft], BeforeValidator(_items)] = Field(default=[], max_length=STEP_LIMIT)
    branches: Annotated[list[BranchDraft], BeforeValidator(_items)] = Field(default=[], max_length=4 * STEP_LIMIT)
    tasks: Annotated[list[TaskDraft], BeforeValidator(_items)] = Field(default=[], max_length=TASK_LIMIT)
    sections: Sections = Sections()
    removed: Annotated[list[Line], BeforeValidator(_items)] = _also("removedStepIds", default=[])
    changed: Annotated[list[Line], BeforeValidator(_items)] = _also("changedStepIds", default=[])
    changed_fields: Annotated[list[Line], BeforeValidator(_items)] = _also("changedFields", default=[])
    changed_sections: Annotated[list[Line], BeforeValidator(_items)] = _also("changedSections", default=[])


class Answer(BaseModel):
    chatResponse: Text
    followUpQuestion: Prose = ""
    blueprint: Draft = Draft()
    requirementsText: Prose = ""
    userSaysComplete: bool | None = None

    @model_validator(mode="before")
    @classmethod
    def _regroup(cls, value: Any) -> Any:
        """Read parts that were put one level too high or too low."""
        if not isinstance(value, dict):
            return value
        draft = {} if value.get("blueprint") is None else value["blueprint"]
        if not isinstance(draft, dict):
            return value
        parts: Json = {key: value[key] for key in DRAFT_KEYS if key in value}
        requirements = value.get("requirementsText") or draft.get("requirementsText")
        return value | {"blueprint": parts | draft, "requirementsText": requirements}
