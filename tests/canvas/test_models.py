import base64
import json
import tracemalloc

from odoo.exceptions import AccessError, UserError
from odoo.tests import TransactionCase, new_test_user, tagged

from ...core.canvas.workflow import MAX_FILE, MAX_NODES
from .common import add, connect, oddities, own_description, own_package

KETTLE = "n8n-nodes-kitchen.kettle"


def workflow(*nodes, **keys):
    return json.dumps({"nodes": [{"name": "A", "type": "x.y", "position": [0, 0]} | node for node in nodes], **keys})


@tagged("post_install", "-at_install")
class TestCanvasModels(TransactionCase):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.owner, cls.colleague = (new_test_user(cls.env, login) for login in ("canvas_owner", "canvas_colleague"))
        cls.manager = new_test_user(cls.env, "canvas_manager", groups="ai_sam_base.group_sam_manager")
        cls.canvases = cls.env["canvas"].with_user(cls.owner)
        cls.types = cls.env["n8n.simple.node"]

    def upload(self, content, user=None):
        wizard = self.env["n8n.catalogue.load"].with_user(user or self.manager)
        return wizard.create({"file": base64.b64encode(content)}).action_load()["params"]["message"]

    def test_import_and_export_keep_all_but_pinned_data(self):
        expected = json.loads(oddities())
        del expected["pinData"]
        windows = "\ufeff" + oddities().replace("\n", "\r\n")
        for text in (
            oddities(),
            windows,
            windows.encode("utf-16-le"),
            f"[{oddities()}]",
            f"```json\n{oddities()}```\n",
            oddities().replace('"index": 0', '"index": 0.0'),
            f'{{"workflow": {oddities()}}}',
        ):
            canvas = self.canvases.import_n8n(text)
            exported = canvas.export_n8n()
            self.assertEqual(exported, expected | {"id": exported["id"], "name": "Imported workflow", "settings": {}})
            self.assertNotIn("pinned-0123456789", canvas.json_definition)
            self.assertEqual((len(canvas.node_ids), canvas.node_count, len(canvas.connection_ids)), (12, 11, 11))

    def test_what_postgresql_cannot_store_survives(self):
        text = workflow({"parameters": {"text": "nul \0 half \ud83d"}, "id": "\0"}, name="a\0b")
        self.assertEqual(self.canvases.import_n8n(text).export_n8n()["nodes"], json.loads(text)["nodes"])

    def test_nodes_without_positions_are_laid_out(self):
        canvas = self.canvases.import_n8n(workflow({"position": None}, {"name": "B", "position": None}))
        self.assertEqual([node["position"] for node in canvas.export_n8n()["nodes"]], [[0, 0], [0, 192]])

    def test_bad_files_change_nothing(self):
        canvas = self.canvases.import_n8n(oddities())
        before = (self.canvases.search_count([]), canvas.json_definition)
        for text, cause in (
            (" \n", "empty"),
            ('{"nodes": [\n{"name": }]}', r"not valid JSON.*line 2, column 10"),
            ('{"nodes": [], "a": NaN}', "out of range"),
            ("[" * 100_000, "nested"),
            (workflow({"parameters": {"a": json.loads("[" * 80 + "]" * 80)}}), "nested"),
            ("42", "not an n8n workflow"),
            (json.dumps([own_description("kettle")]), "not an n8n workflow"),
            (f"[{oddities()}, {oddities()}]", "holds 2 workflows"),
            (workflow({"type": None}), 'Node 1 .* a "type"'),
            (workflow({"position": ["a", 1]}), "position"),
            (workflow({"parameters": [1]}), "parameters"),
            (workflow({"typeVersion": "new"}), "typeVersion"),
            (workflow({}, {}), 'named "A"'),
            (workflow({}, connections=[1]), '"connections" must be an object'),
            (workflow({}, connections={"A": {"main": [{"node": "A"}]}}), 'connections of "A"'),
            (workflow(*({"name": str(number)} for number in range(MAX_NODES + 1))), "at most 1000 nodes"),
            (workflow({"notes": "x" * MAX_FILE}), "limit is 10 MB"),
        ):
            with self.subTest(cause):
                self.assertRaisesRegex(UserError, cause, self.canvases.import_n8n, text)
                self.assertRaisesRegex(UserError, cause, canvas.write, {"json_definition": text})
        self.assertEqual((self.canvases.search_count([]), canvas.json_definition), before)

    def test_the_import_wizard(self):
        wizard = self.env["canvas.import"].with_user(self.owner)
        action = wizard.create(
            {"file": base64.b64encode(oddities().encode()), "file_name": "Orders.json"}
        ).action_import()
        self.assertEqual(self.canvases.browse(action["res_id"]).name, "Orders")
        self.assertRaisesRegex(UserError, "Choose a workflow file", wizard.create({}).action_import)

    def test_a_huge_upload_is_refused_before_it_costs_memory_or_is_stored(self):
        wizards = self.env["canvas.import"].with_user(self.owner)
        wizard, huge = wizards.create({}), "QUJD" * (50 * 1024 * 1024 // 3)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        for values in ({"file": huge}, {"text": huge}):
            self.assertRaisesRegex(UserError, "limit is 10 MB", wizards.web_save, values, {})
            self.assertRaisesRegex(UserError, "limit is 10 MB", wizard.web_save, values, {})
        self.assertLess(tracemalloc.get_traced_memory()[1], 5 * 1024 * 1024)
        self.assertRecordValues(wizards.search([("create_uid", "=", self.owner.id)]), [{"file": False, "text": False}])
        wizard.file = base64.b64encode(bytes(MAX_FILE))

    def test_a_rename_does_not_overwrite_another(self):
        canvas = self.canvases.create({"name": "Orders"})
        canvas.web_save({"name": "Theirs", "seen": {"name": "Orders"}}, {})
        self.assertRaisesRegex(UserError, "Theirs", canvas.web_save, {"name": "Mine", "seen": {"name": "Orders"}}, {})
        self.assertEqual(canvas.name, "Theirs")

    def test_an_edit_that_is_sent_again_applies_once(self):
        self.upload(own_package(own_description("kettle")))
        canvas = self.canvases.create({})
        for _try in range(2):
            self.assertNotIn("stale", canvas.editor_apply([add(KETTLE)], 1, None, "first"))
        rest = [("first", [add(KETTLE)]), ("second", [add(KETTLE, "B")]), ("bad", [add("x")]), ("late", [add(KETTLE)])]
        for _try in range(2):
            canvas.editor_apply_rest(rest, 1)
        self.assertEqual(canvas.node_ids.mapped("name"), ["Kettle", "B"])

    def test_a_copy_has_its_own_ids_and_addresses(self):
        hook = {"type": "n8n-nodes-base.webhook", "typeVersion": 2}
        text = workflow(
            hook | {"id": "1", "webhookId": "w1", "parameters": {"path": "orders"}},
            hook | {"id": "2", "name": "B", "webhookId": "w2", "parameters": {"path": "w2"}},
            {"id": "3", "name": "C"},
            nodeGroups=[{"id": "g", "name": "Group", "nodeIds": ["3"]}],
        )
        copied = self.canvases.import_n8n(text).copy().export_n8n()
        first, second, third = copied["nodes"]
        self.assertFalse({node["id"] for node in copied["nodes"]} & {"1", "2", "3"})
        self.assertEqual(first["parameters"]["path"], f"orders-{first['webhookId'][:8]}")
        self.assertEqual((second["parameters"]["path"], len(second["webhookId"])), (second["webhookId"], 36))
        self.assertEqual(copied["nodeGroups"][0]["nodeIds"], [third["id"]])

    def test_records_mirror_the_definition(self):
        self.upload(own_package(own_description("kettle")))
        canvas = self.canvases.create({})
        canvas.editor_apply(
            [add(KETTLE, "A"), add(KETTLE, "B"), add(KETTLE, "C"), connect("A", "B"), connect("B", "C")], 1
        )
        ids = canvas.node_ids.ids
        operations = [{"action": "update_node", "node": "B", "name": "Bee"}, {"action": "remove_node", "node": "C"}]
        canvas.editor_apply(operations, 2)
        self.assertEqual([(node.id, node.name) for node in canvas.node_ids], [(ids[0], "A"), (ids[1], "Bee")])
        self.assertEqual(canvas.node_ids.type_id.node_id, KETTLE)
        self.assertEqual(canvas.connection_ids.mapped("display_name"), ["A → Bee"])
        self.assertRaises(AccessError, canvas.node_ids.write, {"name": "Direct"})
        self.assertEqual(canvas.copy().node_ids.mapped("name"), ["A", "Bee"])

    def test_a_stale_edit_is_refused(self):
        canvas = self.canvases.import_n8n(oddities())
        seen = canvas.editor_state()["revision"]
        undo = canvas.editor_apply([{"action": "remove_node", "node": "Err"}], seen)["undo"]
        self.assertTrue(canvas.editor_apply([{"action": "remove_node", "node": "Loop"}], seen)["stale"])
        self.assertIn("Loop", canvas.node_ids.mapped("name"))
        self.assertIn("Err", [node["name"] for node in canvas.editor_undo(undo)["nodes"]])
        self.assertRaisesRegex(UserError, "not valid", canvas.editor_apply, [{"action": "burn"}], canvas.revision)
        self.assertRaisesRegex(UserError, "not valid", canvas.editor_undo, '{"nodes": 1}')

    def test_a_workflow_is_private_until_shared(self):
        canvas = self.canvases.import_n8n(oddities())
        theirs, portal = canvas.with_user(self.colleague), new_test_user(self.env, "canvas_portal", "base.group_portal")
        self.env.invalidate_all()
        for method in (theirs.export_n8n, theirs.editor_state, self.types.with_user(portal).search_palette):
            self.assertRaises(AccessError, method)
        for model in ("nodes", "workflow.connection"):
            self.assertFalse(theirs.env[model].search([("canvas_id", "=", canvas.id)]))
        canvas.member_ids = self.colleague
        theirs.editor_apply([{"action": "remove_node", "node": "Err"}], canvas.revision)
        self.assertEqual(len(theirs.node_ids), 11)
        self.assertRaises(AccessError, theirs.unlink)
        self.assertRaisesRegex(UserError, "Only its owner", theirs.write, {"user_id": self.colleague.id})

    def test_loading_again_updates_in_place(self):
        canvas = self.canvases.import_n8n(workflow({"type": KETTLE}))
        report = self.upload(own_package(own_description("kettle"), own_description("timer", group=["trigger"])))
        self.assertRegex(report, "2 node types, 2 of them new.*Sustainable Use License")
        kettle = canvas.node_ids.type_id
        self.assertRecordValues(
            kettle.supplier_id, [{"name": "Pot", "total_nodes": 2, "trigger_count": 1, "action_count": 1}]
        )
        self.assertEqual(self.types._catalogue()(KETTLE).versions, [1])
        self.upload(own_package(own_description("kettle", displayName="Boiler", version=[1, 2])))
        self.assertEqual(self.types.search([("package", "=", "n8n-nodes-kitchen")]), kettle)
        self.assertEqual(self.types.search([("display_name", "ilike", "boiler")]), kettle)
        self.assertEqual((self.types._catalogue()(KETTLE).versions, kettle.supplier_id.total_nodes), ([1, 2], 1))
        self.assertEqual(self.types.search_palette("boiler")["types"][0]["node_type"], KETTLE)
        self.upload(json.dumps([own_description("kettle", version=3)]).encode())
        self.assertEqual((kettle.version, bool(kettle.icon)), ("3", True))

    def test_only_administrators_load_a_catalogue(self):
        self.assertRaises(AccessError, self.upload, own_package(own_description("kettle")), self.owner)
        self.assertRaisesRegex(UserError, "not an n8n catalogue", self.upload, oddities().encode())
        self.assertFalse(self.types.search([("node_id", "=", KETTLE)]))
