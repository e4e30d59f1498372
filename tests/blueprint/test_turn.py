import json
import os
from datetime import timedelta
from unittest.mock import patch

from odoo import Command
from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tests import Form, JsonRpcException, new_test_user, tagged
from odoo.tools import mute_logger

from ...core.llm.types import DEFAULT_MODEL
from ..common import SamCase, SamHttpCase
from ..flow_common import last_change, meanwhile, undo_last
from ..scripted_model import say
from .common import CHAIN, INVOICE_INTERVIEW, BlueprintMixin, branch, drafts, naming, reply, step

KEYS = {"blueprint", "message", "thinkingSteps", "conversationPhase"}


@tagged("post_install", "-at_install")
class TestBlueprintTurn(BlueprintMixin, SamCase):
    def test_the_domain(self):
        location = {"url": f"/odoo/sam-blueprints/{self.blueprint.id}"}
        self.assertEqual(
            self.env["ai.location.introspector"].with_user(self.user).introspect(location)["domain"], "blueprint"
        )

    def test_the_invoice_interview(self):
        for message, phase, answer in INVOICE_INTERVIEW:
            result = self.draft(say(answer), message=message)
            _report, question = result["message"].split("\n\n")
            self.assertEqual((set(result), result["conversationPhase"], question.count("?")), (KEYS, phase, 1))
            if "accounting" not in answer["followUpQuestion"]:
                self.assertEqual(question, answer["followUpQuestion"])
            self.assertIn(f"PHASE: {phase}", self.llm.requests[-1]["messages"][0]["content"])
        self.assertEqual(result["blueprint"], self.blueprint._snapshot().to_json())
        links = {"".join(pair) for pair in self.blueprint._snapshot().links}
        self.assertEqual(links, {"s1s2", "s2s6", "s6s4", "s6s7", "s4s5", "s4s3", "s5s3"})
        self.assertEqual((self.blueprint.progress, self.blueprint.missing), (100, ""))

        self.draft(drafts(), message="One more thought")
        request = self.llm.requests[-1]
        self.assertEqual((request["model"], request["temperature"]), (DEFAULT_MODEL, 0.3))
        self.assertEqual((request["max_tokens"], request["response_format"]), (4000, {"type": "json_object"}))
        self.assertEqual(
            [entry["role"] for entry in request["messages"]], ["system", *["user", "assistant"] * 5, "user"]
        )
        self.assertEqual(request["messages"][1]["content"], INVOICE_INTERVIEW[1][0])
        self.assertRegex(
            request["messages"][-1]["content"], r"(?s)come by email.*Manual review.*USER REQUEST:\nOne more thought"
        )

    def test_the_third_message_ends_discovery(self):
        phases = [self.draft(drafts())["conversationPhase"] for _turn in range(3)]
        self.assertEqual(phases, ["discovery", "discovery", "flow"])

    def test_a_change_is_made_or_not_claimed(self):
        steps = [CHAIN[0], step("s2", "Manager approval", "s3"), CHAIN[2]]
        self.draft(drafts(steps, human_touchpoints="Above 1000"))
        correction = reply(text="I updated the threshold.", human_touchpoints="Above 5000")
        message = self.draft(say(correction), message="Correction: it is 5000")["message"]
        self.assertRegex(message, r"^I changed nothing. Not applied: a change to the section 'Human touchpoints'.\n")
        message = self.draft(say(naming(correction, changedSections=["human_touchpoints"])))["message"]
        self.assertRegex(message, "^Updated: Human touchpoints")
        self.assertEqual(self.blueprint.human_touchpoints, "Above 5000")

        skipping = drafts([CHAIN[0], CHAIN[2]], branches=[branch("s1", "s3", "Small")])
        self.draft(skipping, message="Small invoices skip manager approval")
        self.assertEqual(len(self.names()), 3)
        self.assertEqual(self.blueprint._snapshot().links["s1", "s3"], "Small")
        self.assertIn("?", self.draft(drafts(), message="The clerk checks it and it is done")["message"])
        removal = naming(reply(text="I removed it."), removedStepIds=["s2"])
        message = self.draft(say(removal), message="We stopped doing the approval")["message"]
        self.assertEqual((message[:16], self.names()), ("Removed the step", ["Receive invoice", "Post bill"]))

    def test_hand_edits_outlast_a_model_that_resends_its_old_wording(self):
        old = drafts(
            [*CHAIN[:2], step("s3", "Post bill", "s4"), step("s4", "Pay")], branches=[branch("s1", "s3", "Known")]
        )
        self.draft(old)
        steps = self.blueprint.step_ids
        self.blueprint.write(
            {
                "step_ids": [Command.update(steps[1].id, {"name": "Read the PDF"}), Command.delete(steps[3].id)],
                "branch_ids": [Command.delete(self.blueprint.branch_ids.filtered("label").id)],
            }
        )
        self.draft(drafts(exceptions="Late"))
        edited = self.blueprint._snapshot()
        self.assertRegex(self.draft(old)["message"], "^I changed nothing.*'Pay', which was deleted by hand")
        self.draft(drafts([{"id": "s9", "name": "Extract totals"}]))
        self.assertEqual(self.blueprint._snapshot(), edited)
        self.assertIn('by hand: <data>["Pay"]</data>', self.llm.requests[-1]["messages"][-1]["content"])
        self.draft(say(naming(reply([step("s4", "Pay")]), changedStepIds=["s4"])), message="Bring Pay back")
        self.assertEqual(self.names()[-1], "Pay")

    def test_the_model_variables(self):
        for variables, model in (
            ({"WORKFLOW_MODEL": "b"}, "b"),
            ({"WORKFLOW_MODEL": "b", "BLUEPRINT_MODEL": "a"}, "a"),
        ):
            with patch.dict(os.environ, variables):
                self.draft(drafts())
            self.assertEqual(self.llm.requests[-1]["model"], model)

    def test_no_question_is_repeated_and_none_follows_completion(self):
        self.assertIn("Who starts it?", self.draft(drafts(CHAIN))["message"])
        self.assertIn("Which systems", self.draft(drafts(CHAIN))["message"])
        closing = self.draft(drafts(text="Great. More?"), message="Looks good")
        self.assertEqual(closing["message"], "Marked the blueprint as complete.")
        self.assertNotIn("?", self.draft(drafts(question="More?"), message="Thanks")["message"])
        self.assertIn("?", self.draft(drafts([*CHAIN, step("s4", "Pay")]), message="Then we pay it")["message"])

    def test_a_broken_answer_is_repaired_once(self):
        cut = say(json.dumps(reply(CHAIN))[:60], finish_reason="length")
        self.draft(cut, drafts(CHAIN))
        before = self.blueprint._snapshot()
        # Not assertRaises, whose savepoint would take the user's message away.
        try:
            self.draft(cut, say({"chatResponse": "x", "blueprint": {"steps": "many"}}), message="Remember this")
        except UserError:
            self.assertEqual(len(self.llm.requests), 4)
        else:
            self.fail("The second broken answer was accepted.")
        self.assertEqual(self.blueprint._snapshot(), before)
        self.draft(drafts())
        self.assertIn({"role": "user", "content": "Remember this"}, self.llm.requests[-1]["messages"])

    def test_hand_edits_made_meanwhile_stay(self):
        self.draft(drafts(CHAIN))
        first, _second, third = self.blueprint.step_ids
        edit = {
            "systems": "Mine",
            "requirements_text": "Mine",
            "step_ids": [Command.update(first.id, {"name": "Mine"}), Command.delete(third.id)],
        }
        answer = drafts(
            [CHAIN[0] | {"description": "By post"}, *CHAIN[1:]],
            requirements="Model",
            systems="Model",
            exceptions="Model",
        )
        with meanwhile(self.env["ai.flow.blueprint"], lambda: self.blueprint.write(edit)):
            self.draft(answer)
        self.assertEqual((self.names(), first.description), (["Mine", "Extract totals"], "By post"))
        self.assertRecordValues(
            self.blueprint, [{"systems": "Mine", "requirements_text": "Mine", "exceptions": "Model"}]
        )

    def test_requirements_that_the_model_saw_in_part_are_not_replaced(self):
        self.blueprint.requirements_text = text = "All of it. " * 3000
        self.draft(drafts(requirements="Less"))
        self.assertEqual(self.blueprint.requirements_text, text)

    def test_only_real_models_are_named(self):
        self.draft(
            drafts([step("s1", "Find vendor", model="res.partner"), step("s2", "Post", model="account.invoice")])
        )
        self.assertEqual([item.model for item in self.blueprint._snapshot().steps], ["res.partner", ""])
        self.assertEqual("account.move" in self.llm.requests[0]["messages"][0]["content"], "account.move" in self.env)

    def test_drafts_from_empty_are_limited_and_refinements_are_not(self):
        others = self.blueprint.create([{"name": str(number)} for number in range(5)])
        for blueprint in [*others[:4], self.blueprint, self.blueprint]:
            self.draft(drafts(), blueprint=blueprint)
        others[0].unlink()
        with self.assertRaisesRegex(UserError, r"5 new blueprints an hour. Try again in \d+ minutes, at \d"):
            others[4].draft("Go on")
        self.assertEqual(len(self.llm.requests), 6)
        self.draft(drafts(CHAIN))
        self.draft(drafts(), blueprint=self.blueprint.copy())
        self.draft(
            drafts(), blueprint=self.blueprint.with_user(new_test_user(self.env, "second")).create({"name": "x"})
        )
        self.env.flush_all()
        self.env.cr.execute(
            "UPDATE ai_turn SET create_date = create_date - %s WHERE drafted_blueprint = %s",
            [timedelta(hours=1), others[1].id],
        )
        self.draft(drafts(), blueprint=others[4])

    def test_the_limit_comes_from_settings_then_the_environment(self):
        counter = self.blueprint.env["ai.turn"]
        for variable, setting, limit in (("many", False, 5), ("2", False, 2), ("2", 9, 9)):
            self.configure(drafts_per_hour=setting)
            with patch.dict(os.environ, COPILOT_DRAFTS_PER_HOUR=variable):
                self.assertEqual(counter._draft_limit(), limit)


@tagged("post_install", "-at_install", "sam_apps")
class TestBlueprintKnowsOdoo(BlueprintMixin, SamCase):
    def test_invoicing_answers_the_accounting_question(self):
        result = self.draft(drafts(CHAIN, "Which accounting system do you use?"))
        self.assertNotIn("accounting", result["message"])
        self.assertIn("Invoicing (account.move", self.llm.requests[0]["messages"][0]["content"])


@tagged("post_install", "-at_install")
class TestBlueprintRecord(BlueprintMixin, SamCase):
    def setUp(self):
        super().setUp()
        self.draft(drafts(CHAIN, branches=[branch("s2", "s3", "Readable")], tasks=["Get a mailbox"], systems="Email"))
        self.first = self.blueprint._snapshot()

    def test_undo_keeps_a_move_and_spares_an_edit(self):
        self.draft(say(naming(reply(exceptions="Late"), removedStepIds=["s2"])))
        self.assertEqual(last_change(self.env).lines, ["Removed the step 'Extract totals'", "Filled in: Exceptions"])
        self.blueprint.step_ids[0].position = [7, 900]
        undo_last(self.blueprint.env)
        self.assertEqual(self.blueprint._snapshot().unplaced(), self.first.unplaced())
        self.assertEqual(self.blueprint._snapshot().steps[0].position, (7, 900))
        self.draft(drafts(exceptions="Late"))
        self.blueprint.systems = "Post"
        with self.assertRaisesRegex(UserError, "changed since"):
            undo_last(self.blueprint.env)

    def test_versions_go_back_and_forth(self):
        with Form(self.blueprint) as form:
            with form.step_ids.new() as line:
                line.name = "Pay"
            self.assertEqual(len(form.diagram["nodes"]), 4)
            form.systems = "Post"
        self.blueprint.step_ids[1].unlink()
        edited = self.blueprint._snapshot()
        self.blueprint.version_ids.sorted("number")[0].action_restore()
        self.assertEqual(self.blueprint._snapshot(), self.first)
        versions = self.blueprint.version_ids.sorted("number")
        self.assertEqual(versions.mapped("note")[1:], ["Edited by hand", "Edited by hand", "Restored version 1"])
        versions[2].action_restore()
        self.assertEqual(self.blueprint._snapshot(), edited)

    def test_restoring_keeps_the_layout_and_knows_what_was_complete(self):
        self.draft(drafts([CHAIN[2] | {"nextStepIds": ["s4"]}, step("s4", "Pay")]))
        moves = [Command.update(line.id, {"position": [7, 200 * n]}) for n, line in enumerate(self.blueprint.step_ids)]
        self.blueprint.write({"is_arranged": True, "step_ids": moves})
        arranged = self.blueprint._snapshot()
        self.draft(drafts(), message="Looks good")
        self.assertEqual(last_change(self.env).lines, ["Marked the blueprint as complete"])
        old, new = self.blueprint.version_ids.sorted("number")
        old.action_restore()
        self.assertEqual((self.blueprint._snapshot().steps, self.blueprint.is_complete), (arranged.steps[:3], False))
        new.action_restore()
        self.assertEqual((self.blueprint._snapshot(), self.blueprint.is_complete), (arranged, True))
        self.blueprint.systems = "Post"
        self.assertTrue(self.blueprint.is_complete)
        self.blueprint.step_ids = [Command.create({"name": "File"})]
        self.assertFalse(self.blueprint.is_complete)

    def test_the_diagram_lays_itself_out_until_the_user_arranges_it(self):
        def left_to_right():
            return [node["id"] for node in sorted(self.blueprint.diagram["nodes"], key=lambda node: node["x"])]

        self.draft(drafts([step("s4", "Scan", "s1")]))
        self.assertEqual(left_to_right(), ["s4", "s1", "s2", "s3"])
        self.blueprint.step_ids.grouped("key")["s3"].position = [-900, 0]
        self.blueprint.is_arranged = True
        self.draft(drafts(exceptions="Late"))
        self.assertEqual(left_to_right()[0], "s3")
        self.blueprint.action_tidy()
        self.assertEqual(left_to_right()[-1], "s3")

    def test_a_copy_has_its_own_steps(self):
        copy = self.blueprint.copy()
        self.assertEqual((copy.name, copy._snapshot()), ("Invoices (copy)", self.first))
        with self.assertRaisesRegex(ValidationError, "its own blueprint"):
            copy.branch_ids[0].to_step_id = self.blueprint.step_ids[2]

    def test_only_the_owner_and_members_have_access(self):
        other, mine = new_test_user(self.env, "blueprint_other"), self.blueprint
        records = (mine, mine.step_ids, mine.branch_ids, mine.task_ids, mine.version_ids)
        self.assertFalse(any(record.with_user(other).has_access("read") for record in records))
        with self.assertRaises(AccessError):
            mine.with_user(other).draft("Show me")
        mine.member_ids = other
        self.draft(drafts(exceptions="Late"), blueprint=mine.with_user(other))
        self.assertEqual(len(self.llm.requests[-1]["messages"]), 2, "each user has a conversation of their own")


@tagged("post_install", "-at_install")
class TestBlueprintRoutes(BlueprintMixin, SamHttpCase):
    def setUp(self):
        super().setUp()
        self.url = f"/sam/blueprint/{self.blueprint.id}"

    @mute_logger("odoo.http")
    def test_the_draft_route(self):
        with self.assertRaisesRegex(JsonRpcException, "SessionExpired"):
            self.make_jsonrpc_request(f"{self.url}/draft", {"message": "Hello"})
        self.authenticate("sam_user", "sam_user")
        for url, message in (
            (self.url, None),
            (self.url, " "),
            (self.url, ["x"]),
            ("/sam/blueprint/99999999", "Hello"),
        ):
            with self.assertRaisesRegex(JsonRpcException, "UserError|MissingError"):
                self.make_jsonrpc_request(f"{url}/draft", {"message": message})
        self.llm.script(drafts(CHAIN))
        result = self.make_jsonrpc_request(f"{self.url}/draft", {"message": "Invoices from Gmail"})
        self.assertEqual((set(result), len(result["blueprint"]["steps"]), len(self.llm.requests)), (KEYS, 3, 1))
        self.assertIn("Looking for the trigger in Gmail", result["thinkingSteps"])

    @mute_logger("odoo.http")
    def test_exports(self):
        answer = drafts(
            CHAIN,
            branches=[branch("s2", "s3", "Readable")],
            tasks=["Get a mailbox"],
            systems="Email",
            requirements="All of it.",
        )
        blueprint = self.draft(answer)["blueprint"]
        self.authenticate("sam_user", "sam_user")
        self.assertEqual(
            self.url_open(self.blueprint.action_export_json()["url"]).json(), {"name": "Invoices", **blueprint}
        )
        response = self.url_open(self.blueprint.action_export_markdown()["url"])
        self.assertIn("Invoices.md", response.headers["Content-Disposition"])
        for part in (
            "# Invoices\n",
            "```mermaid\nflowchart TD",
            'n2 -->|"Readable"| n3',
            "## Systems\n\nEmail",
            "- [ ] Get a mailbox",
            "All of it.",
        ):
            self.assertIn(part, response.text)
        new_test_user(self.env, "blueprint_other")
        self.authenticate("blueprint_other", "blueprint_other")
        self.assertEqual(self.url_open(f"{self.url}/export/md").status_code, 403)
