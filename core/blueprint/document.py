"""A blueprint as plain values, and its JSON form, which versions, undo and the export share."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

from ..flow import Json
from ..secrets import strip_tokens

SECTIONS = (
    "business_requirements",
    "business_objectives",
    "success_criteria",
    "systems",
    "exceptions",
    "human_touchpoints",
)
STEP_TEXTS = ("name", "type", "description", "system", "model", "data")
STEP_LIMIT = 100
TASK_LIMIT = 100
COORDINATE_LIMIT = 1_000_000  # pixels
REQUIREMENTS_LIMIT = 20_000  # characters that the model is shown
TEXT_LIMIT = 1_500  # the same, of a section or a step's description
CUT = " [cut]"  # ends a text that the prompt shows only in part

Pair = tuple[str, str]
Point = tuple[int, int]


@dataclass(frozen=True)
class Step:
    id: str
    name: str
    type: str = "action"
    description: str = ""
    system: str = ""
    model: str = ""
    data: str = ""
    position: Point | None = None


@dataclass(frozen=True)
class Task:
    """Something that a person must do before the process can run, such as granting access."""

    name: str
    description: str = ""
    done: bool = False


@dataclass(frozen=True)
class Blueprint:
    """``links`` maps a pair of step ids to a label. A link with a label is a branch."""

    steps: list[Step] = field(default_factory=list)
    links: dict[Pair, str] = field(default_factory=dict)
    tasks: list[Task] = field(default_factory=list)
    sections: dict[str, str] = field(default_factory=lambda: dict.fromkeys(SECTIONS, ""))
    requirements: str = ""

    def has(self, section: str) -> bool:
        return bool(self.sections.get(section, "").strip())

    def successors(self, step_id: str) -> list[str]:
        return [target for source, target in self.links if source == step_id]

    def unplaced(self) -> "Blueprint":
        return replace(self, steps=[replace(step, position=None) for step in self.steps])

    def has_the_flow_of(self, other: "Blueprint") -> bool:
        return self.links == other.links and {step.id for step in self.steps} == {step.id for step in other.steps}

    def to_json(self) -> Json:
        return {
            "steps": [self._step_json(step) for step in self.steps],
            "branches": [{"from": a, "to": b, "label": label} for (a, b), label in self.links.items() if label],
            "tasks": [asdict(task) for task in self.tasks],
            "sections": dict(self.sections),
            "requirementsText": self.requirements,
        }

    def _step_json(self, step: Step) -> Json:
        position = step.position and {"x": step.position[0], "y": step.position[1]}
        return asdict(step) | {"position": position, "nextStepIds": self.successors(step.id)}

    @classmethod
    def from_json(cls, data: Json) -> "Blueprint":
        links = {(step["id"], target): "" for step in data["steps"] for target in step["nextStepIds"]}
        return cls(
            [_read_step(step) for step in data["steps"]],
            links | {(branch["from"], branch["to"]): branch["label"] for branch in data["branches"]},
            [Task(**task) for task in data["tasks"]],
            dict(data["sections"]),
            data["requirementsText"],
        )


def is_shown_whole(text: str, limit: int) -> bool:
    """A model that rewrote a text that it saw cut, or with an address masked, would lose the rest."""
    return len(text) <= limit and strip_tokens(text) == text


def read_point(value: Any) -> Point | None:
    """From ``{"x", "y"}`` or a pair. Anything else is no position."""
    pair = [value.get("x"), value.get("y")] if isinstance(value, dict) else value
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        return None
    usable = all(type(number) in (int, float) and abs(number) < COORDINATE_LIMIT for number in pair)
    return (round(pair[0]), round(pair[1])) if usable else None


def _read_step(data: Json) -> Step:
    return Step(id=data["id"], position=read_point(data["position"]), **{name: data[name] for name in STEP_TEXTS})
