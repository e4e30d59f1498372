"""The edits that can be asked for. The descriptions are read by the model."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field, field_validator, model_validator
from pydantic.alias_generators import to_camel

from .form_change import FormChange
from .node_settings import SETTINGS
from .typed import decoded
from .workflow import MAX_COORDINATE, MAX_PORTS

Coordinate = Annotated[float, Field(gt=-MAX_COORDINATE / 2, lt=MAX_COORDINATE / 2)]
Parameters = Annotated[dict[str, Any] | None, BeforeValidator(decoded)]
LINK_KEYS = ({"from_node", "to_node"}, {"from_output", "to_input", "type"})
NODE_KEYS = {"name", "parameters", "position", "version", *SETTINGS}
N8N_NAMES = {to_camel(key): key for key in NODE_KEYS}
KEYS: dict[str, tuple[set[str], set[str]]] = {  # what each action needs, and what else it takes
    "add_node": ({"node_type"}, NODE_KEYS),
    "update_node": ({"node"}, NODE_KEYS),
    "move_node": ({"node", "position"}, set()),
    "remove_node": ({"node"}, set()),
    "add_connection": LINK_KEYS,
    "remove_connection": LINK_KEYS,
    "tidy": (set(), set()),
}


class Operation(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    action: Literal[
        "add_node", "update_node", "move_node", "remove_node", "add_connection", "remove_connection", "tidy"
    ]
    node_type: str | None = Field(None, description="add_node: an id from canvas_node_types")
    node: str | None = Field(None, description="update_node, move_node, remove_node: the node's name")
    name: str | None = Field(None, max_length=128, description="add_node: its name; update_node: a new name")
    parameters: Parameters = Field(None, description="Merged into the node's; null removes one")
    position: list[Coordinate] | None = Field(None, min_length=2, max_length=2, description="[x, y]; best left out")
    version: float | None = Field(
        None, validation_alias=AliasChoices("version", "type_version", "typeVersion"), description="Best left out"
    )
    disabled: bool | None = None
    on_error: Literal["stopWorkflow", "continueRegularOutput", "continueErrorOutput"] | None = None
    retry_on_fail: bool | None = None
    max_tries: int | None = Field(None, ge=2, le=5, description="The first try counts")
    wait_between_tries: int | None = Field(None, ge=0, le=5000, description="Milliseconds")
    execute_once: bool | None = Field(None, description="Run for the first item only")
    always_output_data: bool | None = None
    notes: str | None = Field(None, max_length=10_000)
    from_node: str | None = None
    to_node: str | None = None
    from_output: int | None = Field(None, ge=0, lt=MAX_PORTS, description="From 0. An If node has 0 true, 1 false")
    to_input: int | None = Field(None, ge=0, lt=MAX_PORTS)
    type: str | None = Field(None, pattern=r"^\w{1,64}$", description="main, or an ai_ type from a part to its user")

    @field_validator("position", mode="before")
    @classmethod
    def _pair(cls, value: Any) -> Any:
        return [value.get("x"), value.get("y")] if isinstance(value, dict) else value

    @model_validator(mode="before")
    @classmethod
    def _own_keys(cls, value: Any) -> Any:
        """A setting may come under n8n's name for it."""
        value = decoded(value)
        if not isinstance(value, dict):
            return value
        if "credentials" in value:
            raise ValueError("credentials are attached by the user in n8n, never here")
        return {N8N_NAMES.get(key, key): item for key, item in value.items()}

    @model_validator(mode="after")
    def _fits_action(self) -> "Operation":
        needed, optional = KEYS[self.action]
        given = {key for key in Operation.model_fields if getattr(self, key) is not None} - {"action"}
        if missing := needed - given:
            raise ValueError(f"{self.action} needs {', '.join(sorted(missing))}")
        if extra := given - needed - optional:
            takes = ", ".join(sorted(needed | optional)) or "nothing"
            raise ValueError(f"{self.action} takes {takes}, not {', '.join(sorted(extra))}")
        return self


class EditorOperation(Operation):
    """The editor sends one ``change`` of a form or, with ``replace``, whole top-level parameters."""

    replace: bool = False
    change: FormChange | None = None
