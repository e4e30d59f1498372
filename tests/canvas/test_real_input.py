"""A hurried person in the editor. Whatever the toolbar calls saved must be in the export."""

import json
import os
import random
from collections import Counter

from odoo.tests import new_test_user, tagged
from odoo.tools import mute_logger

from ..common import SamHttpCase
from .common import BASE, add, assign, load_catalogue, update
from .editor_page import NAME, editing, field, node, port

STEPS = 30  # of a random walk
LONG = 1234567890123456789
# The download is read in place of being stored.
WATCH_EXPORT = "URL.createObjectURL = (blob) => (blob.text().then((text) => (window.exported = text)), '#')"
SCREEN = """(() => {
    const all = (selector, root = document) => [...root.querySelectorAll(selector)];
    const names = Object.fromEntries(all(".o_sam_graph_node").map((el) => [el.dataset.node, el.ariaLabel]));
    const ends = all(".o_sam_graph_edge[data-edge]").map((el) => JSON.parse(el.dataset.edge));
    return {
        status: document.querySelector(".o_sam_canvas_status").dataset.status,
        names,
        links: ends.map((link) => [names[link.from_node], names[link.to_node]]),
        opened: document.querySelector(".o_sam_graph_node.o_selected")?.dataset.node,
        texts: all(".o_sam_canvas_side .o_sam_text").map((el) => [el.ariaLabel, el.value]),
    };
})()"""


@tagged("post_install", "-at_install", "sam_once")
class TestEditorWithRealInput(SamHttpCase):
    browser_size = "1600x1000"

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        load_catalogue(cls.env)

    def canvas_of(self, *steps, user=None):
        canvas = self.env["canvas"].with_user(user or self.user).create({"name": "Orders"})
        placed = [step | {"position": [240 * (n % 2), 200 * (n // 2)]} for n, step in enumerate(steps)]
        canvas.editor_apply(placed, canvas.revision)
        return canvas

    def parameters(self, page, name):
        return next(step["parameters"] for step in page.stored()["nodes"] if step["name"] == name)

    def test_a_gesture_keeps_its_node_through_a_rename(self):
        steps = [{"name": name, "type": BASE + "noOp", "position": [240 * n, 0]} for n, name in enumerate("AB")]
        steps[0]["parameters"] = {"channel": LONG}
        canvas = self.env["canvas"].with_user(self.user).import_n8n(json.dumps({"nodes": steps}))
        with editing(self, canvas, self.user.login) as page:
            page.open("A")
            page.replace(NAME, "First")
            page.drag(page.middle(port("A")), page.middle(node("B")), lambda: page.wait_for(node("First")))
            page.wait_for(".o_sam_graph_edge path")
            page.open("B")
            page.until(f"{page.find(NAME)}?.value === 'B'")
            page.delay(300)
            page.replace(NAME, "Second")
            page.click(port("B"))
            page.wait_for(node("Second"))
            page.delay(0)
            page.replace(".o_sam_palette_search", "limit")
            page.click(f".o_sam_palette_item[data-type='{BASE}limit']")
            page.wait_for(node("Limit"))
            page.evaluate(WATCH_EXPORT)
            page.click(".o_sam_canvas_export")
            self.assertIn(f'"channel": {LONG}', page.until("window.exported"))
        self.assertEqual([link[:2] for link in canvas._workflow().links], [("First", "Second"), ("Second", "Limit")])

    @mute_logger("odoo.http")
    def test_what_was_typed_is_saved_or_stays_in_sight(self):
        sheet = add("googleSheets", "Sheet", operation="append", sheetName="Inbox")
        canvas = self.canvas_of(add("crypto", "Hash"), add("limit", "Limit"), sheet, add("webhook", "Hook"))
        canvas.editor_apply([assign("Set", x="old") | {"position": [0, 400]}], canvas.revision)
        with editing(self, canvas, self.user.login) as page:
            page.evaluate(WATCH_EXPORT)
            page.open("Hash")
            page.replace(field("value"), "Dear ")
            page.wait_until("typed")
            page.paste("Ann,\r\nthanks")
            page.type("!")
            page.open("Limit")
            page.wait_until("saved")
            self.assertEqual(self.parameters(page, "Hash")["value"], "Dear Ann,\nthanks!")

            page.replace(field("maxItems"), "1,5")
            page.open("Sheet")
            page.replace(field("columns"), '{"value": {')
            page.click(".o_sam_canvas_export")
            page.wait_for(".o_notification", "is not saved")
            page.wait_until("refused")
            self.assertIsNone(page.evaluate("window.exported"))
            page.close_notices()
            page.click(field("columns"))
            page.type(f'"Id": {LONG}}}}}')
            page.open("Limit")
            self.assertEqual(page.read(field("maxItems"), "value"), "1,5")
            page.replace(field("maxItems"), "015")
            page.press("Enter")
            page.wait_until("saved")
            self.assertEqual(page.read(field("maxItems"), "value"), "15")

            page.open("Hook")
            method = '.o_sam_parameter[data-name="httpMethod"]'
            page.read(f"{method} select", "focus()")
            page.delay(500)  # so that each click comes before the answer to the edit that it follows
            page.type("PO")
            page.click(f"{method} .o_sam_parameter_mode", "Expression")
            self.assertEqual(page.read(field("httpMethod"), "value"), '={{ "POST" }}')
            page.replace(field("httpMethod"), "={{ 'PUT' }}")
            page.click(f"{method} .o_sam_parameter_mode", "Value")
            page.wait_for(f"{method} select")
            page.delay(0)
            page.wait_until("saved")
            self.assertEqual(self.parameters(page, "Hook")["httpMethod"], "PUT")

            page.open("Set")
            page.wait_for(field("assignments"))
            page.delay(500)
            page.replace(field("assignments"), "new")
            page.click('.o_sam_parameter[data-name="assignments"] .o_sam_parameter_mode', "JSON")
            self.assertIn('"new"', page.read(field("assignments") + ".font-monospace", "value"))
            page.delay(0)

            page.open("Sheet")
            self.assertIn(str(LONG), page.read(field("columns"), "value"))
            page.click(".o_sam_node_remove")
            page.click(".o_sam_canvas_undo")
            page.wait_for(node("Sheet"))
            page.click(".o_sam_canvas_export")
            exported = json.loads(page.until("window.exported"))
        self.assertEqual(exported, canvas.export_n8n())
        self.assertEqual(canvas._workflow().node("Sheet")["parameters"]["columns"]["value"], {"Id": LONG})
        self.assertIn("n8n would round", str([str(issue.text) for issue in canvas._survey().issues()]))

    @mute_logger("odoo.http")
    def test_a_stale_tab_neither_renames_nor_deploys(self):
        deployer = new_test_user(self.env, "stale_deployer", groups="ai_sam_base.group_sam_deployer")
        self.configure(n8n_url=f"{self.base_url()}/web/static", n8n_api_key="key")  # a review needs no answer
        canvas = self.canvas_of(add("limit", "Limit"), user=deployer)
        with editing(self, canvas, deployer.login) as page:
            page.elsewhere("write", {"name": "Theirs"})
            page.replace("[name=name] input", "Mine")
            page.wait_until("typed")
            page.reload()
            page.wait_for(node("Limit"))
            self.assertEqual(page.stored()["name"], "Theirs")

            page.elsewhere("editor_apply", [add("code", "Unseen"), update("Limit", maxItems=3)], 2)
            page.click("button[name=action_deploy]")
            page.wait_for(".o_notification", "nothing was sent")
            page.wait_for(node("Unseen"))
            self.assertFalse(page.has(".modal"))

            page.close_notices()
            page.open("Limit")
            page.replace(field("maxItems"), "7")
            page.click("button[name=action_deploy]")
            page.wait_for(".modal", "Unseen")
            page.evaluate("document.activeElement.blur()")
            page.press("Control+z")
            page.click(".modal button", "Cancel")
            page.wait_until("saved")
            self.assertEqual(self.parameters(page, "Limit"), {"maxItems": 7})

    @mute_logger("odoo.http")
    def test_saved_means_that_the_export_equals_the_screen(self):
        for seed in range(int(os.environ.get("SAM_BROWSER_SEEDS", "1"))):
            steps = add("crypto", "A"), add("limit", "B"), assign("C", x="", y=""), add("crypto", "D")
            with self.subTest(seed=seed), editing(self, self.canvas_of(*steps), self.user.login) as page:
                walk = Walk(self, page, random.Random(seed))
                for _step in range(STEPS):
                    walk.act()
                    walk.compare()
                walk.finish()
                self.assertGreater(walk.counts["compared"], 3, walk.counts)


class Walk:
    """``wanted`` has the last text that each field was given, unless that was one to refuse."""

    def __init__(self, case, page, dice):
        self.case, self.page, self.dice = case, page, dice
        self.ids = sorted(page.evaluate(SCREEN)["names"])
        self.counts, self.wanted, self.links = Counter(), {}, set()
        self.select()

    def act(self):
        actions = (self.select, self.write, self.write, self.rename, self.link, self.slow_down, self.rest, self.rest)
        action = self.dice.choice(actions)
        self.counts[action.__name__] += 1
        self.page.close_notices()
        action()

    def node(self, key):
        return f'.o_sam_graph_node[data-node="{key}"]'

    def select(self):
        self.opened = self.dice.choice(self.ids)
        self.page.click(self.node(self.opened))

    def slow_down(self):
        self.page.delay(self.dice.choice((0, 0, 150, 400)))

    def rest(self):
        self.page.press("Tab")
        self.page.settle()
        self.page.until("!document.querySelector('.o_sam_canvas_status[data-status=waiting]')")
        if self.dice.random() < 0.7:
            self.discard()

    def discard(self):
        while self.page.has(".o_sam_refused_discard"):
            self.counts["discarded"] += 1
            self.page.click(".o_sam_refused_discard")

    def enter(self, index, typed, pasted="", is_good=True):
        self.page.until(f"{SCREEN}.texts.length")
        self.page.evaluate(f"document.querySelectorAll('.o_sam_canvas_side .o_sam_text')[{index}].focus()")
        self.page.press("Control+a")
        self.page.type(typed)
        if pasted:
            self.counts["pasted"] += 1
            self.page.paste(pasted)
        elif self.dice.random() < 0.4 and self.page.evaluate("document.activeElement.rows ?? 1") == 1:
            self.page.press("Enter")
        self.wanted[self.opened, index] = typed + pasted if is_good else None

    def rename(self):
        self.enter(0, f"N{self.counts.total()}")

    def write(self):
        texts = self.page.until(f"(({{texts}}) => texts.length && texts)({SCREEN})")
        index = self.dice.randrange(1, len(texts))
        number = self.dice.randint(2, 99)
        if texts[index][0] == "Max Items":
            is_good = self.dice.random() < 0.5
            self.enter(index, str(number) if is_good else f"{number},5", is_good=is_good)
        else:
            self.enter(index, f"t{number}", self.dice.choice(("", " é", "one\ntwo", "\n\n{x}\n")))

    def link(self):
        source, target = self.dice.sample(self.ids, 2)
        start = self.page.middle(f'{self.node(source)} [data-port="out:main:0"]')
        self.page.drag(start, self.page.middle(self.node(target)))
        self.links.add((source, target))

    def stored_texts(self, step):
        """In the order of the panel, with the defaults that n8n gives."""
        given = step["parameters"]
        if step["type"].endswith("limit"):
            texts = [str(given.get("maxItems", 1))]
        elif step["type"].endswith("set"):
            texts = [row[key] for row in given["assignments"]["assignments"] for key in ("name", "value")]
        else:
            texts = [given.get("value", ""), given.get("dataPropertyName", "data")]
        return [step["name"], *texts, step.get("notes", "")]

    def compare(self):
        self.page.settle()
        screen = self.page.evaluate(SCREEN)
        self.counts[screen["status"]] += 1
        if screen["status"] != "saved":
            return None
        stored = self.page.stored()
        steps = {step["name"]: step for step in stored["nodes"]}
        links = [[name, end["node"]] for name, kinds in stored["connections"].items() for end in kinds["main"][0]]
        self.case.assertCountEqual(screen["names"].values(), steps)
        self.case.assertCountEqual(screen["links"], links)
        if screen["texts"]:
            opened = steps[screen["names"][screen["opened"]]]
            self.case.assertEqual([text for _label, text in screen["texts"]], self.stored_texts(opened))
        self.counts["compared"] += 1
        return screen["names"], steps, links

    def finish(self):
        """A screen that had lost an edit would equal the export too."""
        self.page.close_notices()
        self.rest()
        self.discard()
        self.page.wait_until("saved")
        names, steps, links = self.compare()
        self.case.assertCountEqual(links, [[names[source], names[target]] for source, target in self.links])
        for (key, index), text in self.wanted.items():
            if text is not None:
                self.case.assertEqual(self.stored_texts(steps[names[key]])[index], text)
