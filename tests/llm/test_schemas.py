from datetime import date
from enum import IntEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, RootModel

from odoo.tests import tagged

from ...core.blueprint.answer import Answer as BlueprintAnswer
from ...core.criteria.shapes import Answer as CriteriaAnswer
from ...core.llm import json_tools, schemas
from ..scripted_model import say
from . import provider_rules
from .common import ProviderCase
from .request_faults import schema_fault, schema_nodes

KEYWORDS = {
    "type",
    "description",
    "default",
    "enum",
    "anyOf",
    "items",
    "properties",
    "required",
    "additionalProperties",
}


class Level(IntEnum):
    LOW = 1
    HIGH = 2


class Cat(BaseModel):
    kind: Literal["cat"]
    pattern: str = Field("plain", pattern=r"^\w+$", max_length=5000)


class Dog(BaseModel):
    kind: Literal["dog"]
    owner: str | None


Pet = Annotated[Cat | Dog, Field(discriminator="kind")]


class Tree(BaseModel):
    children: list["Tree"] = Field([], max_length=1000)
    pets: dict[Annotated[str, Field(pattern=r"^\w+$")], Pet]
    values: dict[str, Any]
    domain: list[Any] | str | None = None
    anything: Any = None
    point: tuple[int, str]
    tags: set[str]
    level: Level = Level.LOW
    day: date


class Home(BaseModel):
    pets: list[Pet] = Field(max_length=2)


@tagged("post_install", "-at_install")
class TestSchemas(ProviderCase):
    def assert_portable(self, schema):
        self.assertIsNone(schema_fault(schema))
        for node in schema_nodes(schema):
            self.assertLessEqual(set(node), KEYWORDS)
            self.assertTrue(all(isinstance(value, str) for value in node.get("enum", ())))
        if closed := schemas.strict(schema):
            self.assertIsNone(schema_fault(closed, strict=True))

    def test_every_tool(self):
        names = tuple(name.removeprefix("ai.tool.") for name in self.env.registry if name.startswith("ai.tool."))
        tools = self.env["ai.toolbox"]._definitions(names)
        self.assertGreaterEqual(len(tools), 7)
        for tool in tools:
            with self.subTest(tool["function"]["name"]):
                self.assert_portable(tool["function"]["parameters"])
        self.assert_portable(json_tools.response_format(tools, must_answer=False)["json_schema"]["schema"])

    def test_the_flows_answers(self):
        """What the flows send in their own tests, a small model's schemas too, the scripted server checks."""
        for shape in (BlueprintAnswer, CriteriaAnswer):
            self.assert_portable(schemas.json_schema(shape))

    def test_any_shape(self):
        schema = schemas.json_schema(Tree)
        self.assert_portable(schema)
        properties = schema["properties"]
        cat, dog = properties["pets"]["additionalProperties"]["anyOf"]
        self.assertEqual(cat["properties"]["pattern"], {"type": "string", "default": "plain"})
        self.assertIn({"type": "null"}, dog["properties"]["owner"]["anyOf"])
        self.assertEqual(properties["values"], {"type": "object", "additionalProperties": True})
        self.assertIn("[1,2]", properties["level"]["description"])
        self.assertIsNone(schemas.strict(schema))

    def test_what_the_schema_cannot_say_is_checked_here(self):
        cat, dog = {"kind": "cat", "pattern": None}, {"kind": "dog", "owner": None}
        home = self.ask(Home, say({"pets": [cat, cat, cat]}), say({"pets": [cat, dog]}))
        self.assertEqual(home.pets, [Cat(kind="cat"), Dog(kind="dog", owner=None)])
        self.assertIn("at most 2 items", self.llm.requests[-1]["messages"][-1]["content"])

    def test_a_union_goes_under_a_property(self):
        self.assertEqual(self.ask(RootModel[Pet], say({"value": {"kind": "cat"}})).root, Cat(kind="cat"))

    def test_free_keys_where_only_strict_schemas_are_taken(self):
        self.llm.rules = [provider_rules.anthropic]
        self.assertEqual(self.ask(RootModel[dict[str, Any]], say({"a": None})).root, {"a": None})
        self.assertNotIn("response_format", self.llm.requests[-1])
