import gzip
import io
import json
import tarfile
from unittest.mock import patch

from odoo.tests import BaseCase, tagged
from odoo.tools.mimetypes import guess_mimetype

from ...core.canvas import catalogue as reader
from ...core.canvas.catalogue import read_catalogue
from ...core.canvas.describe import MAX_RESULT, describe_type, size
from ...core.canvas.drawing import draw_form
from ...core.canvas.errors import N8nError
from ...core.canvas.issues import facts_of
from ...core.canvas.mappers import is_mapper
from ...core.canvas.visibility import Scope
from ...core.translator import TextError
from .common import (
    AI,
    BASE,
    catalogue,
    n8n_problems,
    n8n_reports,
    node_types,
    own_description,
    own_package,
    packages,
)


def settings_of(node_type, limit):
    """Parameters for each resource, operation and mode of a type, up to ``limit`` of each."""
    found = [{}]
    for name in ("resource", "operation", "mode"):
        found = [given | choice for given in found for choice in _choices(node_type, given, name)[:limit]]
    return found


def _choices(node_type, given, name):
    scope = Scope.of(node_type, {"typeVersion": node_type.default_version, "parameters": given})
    properties = (prop for prop in scope.visible() if (prop["name"], prop["type"]) == (name, "options"))
    return [{name: option["value"]} for prop in properties for option in prop.get("options", ())] or [{}]


def node_of(node_type, parameters):
    identity = {"name": f"{node_type.id} {list(parameters.values())}", "type": node_type.id}
    return identity | {"typeVersion": node_type.default_version, "position": [0, 0], "parameters": parameters}


@tagged("post_install", "-at_install", "sam_once")
class TestRealCatalogue(BaseCase):
    def test_ids_versions_suppliers_and_icons(self):
        entries = {entry.node_type.id: entry for package in packages() for entry in package.entries}
        self.assertEqual((len(entries), sum(found.is_trigger for found in node_types().values())), (568, 112))
        self.assertLessEqual({BASE + "code", AI + "code"}, set(entries))
        self.assertEqual(catalogue(BASE + "if").describe(1)["version"], 1)
        self.assertEqual([entries[BASE + name].supplier for name in ("gmail", "awsS3", "if")], ["Google", "AWS", "n8n"])
        kinds = {guess_mimetype(entry.icon) for entry in entries.values() if entry.icon}
        self.assertEqual(kinds, {"image/png", "image/svg+xml"})

    def test_every_type_agrees_with_n8n_on_ports_and_missing_parameters(self):
        nodes = [node_of(found, given) for found in node_types().values() for given in settings_of(found, 5)]
        report = n8n_reports([{"nodes": nodes, "connections": {}}])[0]
        theirs, ours = {tuple(problem.split(": ")[:2]) for problem in report["problems"]}, set()
        for node in nodes:
            facts = facts_of(node, catalogue)
            # n8n's check lets an empty list pass for a required value, and a mapper with no columns.
            values = Scope.of(facts.node_type, node).values
            names = (problem.values["name"] for problem in facts.problems)
            for name in names:
                if (node["name"], name) in theirs or not (values.get(name) == [] or is_mapper(values.get(name))):
                    ours.add((node["name"], name))
            for key, kinds in report["ports"][node["name"]].items():
                side = getattr(facts, key)
                self.assertTrue(all(side.has(kind, kinds.count(kind) - 1) for kind in kinds), node["name"])
                self.assertTrue(not side.exact or len(side.ports) == len(kinds), node["name"])
        self.assertEqual(ours, theirs)

    def test_every_type_is_described_in_bounded_size_and_has_a_form(self):
        for node_type in node_types().values():
            for given in settings_of(node_type, 2):
                selectors = {key: value for key, value in given.items() if key != "mode"}
                self.assertLessEqual(size(describe_type(node_type, selectors)), MAX_RESULT, node_type.id)
                self.assertIsNotNone(draw_form(node_of(node_type, given), node_type)["fields"])

    def test_the_checker_does_find_faults(self):
        nodes = [node_of(catalogue(BASE + name), {}) for name in ("if", "httpRequest")]
        link = {"node": nodes[1]["name"], "type": "main", "index": 0}
        problems = n8n_problems({"nodes": nodes, "connections": {nodes[0]["name"]: {"main": [[], [], [link]]}}})
        self.assertRegex("\n".join(problems), "url: .* is required.\n.*no main port")


@tagged("post_install", "-at_install")
class TestCatalogueFiles(BaseCase):
    def ids(self, content):
        return [entry.node_type.id for entry in read_catalogue(content).entries]

    def test_where_the_package_name_comes_from(self):
        plain = json.dumps([own_description("kettle")], indent=1)
        self.assertEqual(self.ids(own_package(own_description("kettle"))), ["n8n-nodes-kitchen.kettle"])
        self.assertEqual(self.ids(plain.replace("\n", "\r\n").encode("utf-8-sig")), ["n8n-nodes-kitchen.kettle"])
        self.assertEqual(self.ids(plain.encode("utf-16")), ["n8n-nodes-kitchen.kettle"])
        self.assertEqual(self.ids(json.dumps([own_description("other.kettle")]).encode()), ["other.kettle"])

    def test_bad_files(self):
        empty = io.BytesIO()
        tarfile.open(fileobj=empty, mode="w:gz").close()
        for content, cause in (
            (b"", "empty"),
            (b"[{", "not valid JSON"),
            (b"PK\x03\x04\xff\xfe\xfd", "not UTF-8"),
            (b'{"nodes": [], "connections": {}}', "not an n8n catalogue"),
            (b'[{"name": "a"}]', "At 0.displayName"),
            (json.dumps([own_description("a", properties=[{"name": "p"}])]).encode(), "At 0.properties.0.type"),
            (json.dumps([own_description("a", inputs=[{}])]).encode(), "At 0.inputs"),
            (
                json.dumps(
                    [own_description("a", properties=[{"name": "p", "type": "collection", "options": [{}]}])]
                ).encode(),
                "At 0.properties",
            ),
            (own_package(own_description("a"))[:-60], "damaged"),
            (gzip.compress(b"not a tar" * 100), "damaged"),
            (empty.getvalue(), "not a package of n8n nodes"),
            (bytes(reader.MAX_UPLOAD + 1), "too large: the limit is 64 MB"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(TextError, cause):
                read_catalogue(content)

    def test_an_archive_that_unpacks_too_far(self):
        header = tarfile.TarInfo("package/filler")
        header.size = reader.MAX_UNPACKED + 1
        with self.assertRaisesRegex(N8nError, "archive is too large"):
            read_catalogue(gzip.compress(header.tobuf()))
        with patch.object(reader, "MAX_MEMBERS", 1), self.assertRaisesRegex(N8nError, "archive is too large"):
            read_catalogue(own_package(own_description("a")))
