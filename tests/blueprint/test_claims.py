"""What the reply claims is done, and what the user did by hand stays."""

from odoo import Command
from odoo.tests import tagged

from ..common import SamCase, SamHttpCase
from ..flow_common import last_change
from ..real_input import browsing
from ..scripted_model import say
from .common import CHAIN, BlueprintMixin, branch, drafts, naming, reply, step

CLAIM = "I did it."
STEPS = [
    step("s1", "Amount", type="decision") | {"nextStepIds": ["s2", "s3"]},
    step("s2", "Approve", "s3", system="Slack", description="By the boss"),
    step("s3", "Pay"),
]
BRANCHES = [branch("s1", "s2", "Over 5000"), branch("s1", "s3", "Up to 5000")]


@tagged("post_install", "-at_install")
class TestBlueprintClaims(BlueprintMixin, SamCase):
    def setUp(self):
        super().setUp()
        self.draft(drafts(STEPS, branches=BRANCHES, exceptions="Late"))
        self.approve = self.blueprint.step_ids.grouped("key")["s2"]

    def turn(self, steps=(), branches=(), sections=None, message="Go on", **lists):
        """The first paragraph of the reply."""
        answer = naming(reply(steps, text=CLAIM, branches=branches, **sections or {}), **lists)
        return self.draft(say(answer), message=message)["message"].split("\n")[0]

    def links(self):
        return {">".join(pair): label for pair, label in self.blueprint._snapshot().links.items()}

    def test_a_value_can_be_cleared(self):
        self.assertEqual(self.turn(sections={"exceptions": ""}, changedSections=["exceptions"]), "Cleared: Exceptions.")
        self.assertEqual(last_change(self.env).lines, ["Cleared: Exceptions"])
        self.assertIn("Cleared the condition", self.turn(branches=[branch("s1", "s3", "")], changedStepIds=["s1"]))
        self.turn([{"id": "s2", "system": ""}], changedStepIds=["s2"])
        self.assertEqual(last_change(self.env).lines, ["Cleared in the step 'Approve': System"])
        self.assertRecordValues(self.approve, [{"system": "", "description": "By the boss"}])
        self.turn([{"id": "s2", "name": "Sign", "description": ""}], changedFields=["s2.description"])
        self.assertRecordValues(self.approve, [{"name": "Sign", "description": ""}])
        self.assertEqual((self.blueprint.exceptions, self.links()["s1>s3"]), ("", ""))

    def test_what_is_not_done_is_not_claimed(self):
        before = self.blueprint._snapshot()
        for answer in (
            {"changedSections": ["exceptions"]},
            {"sections": {"exceptions": ""}},
            {"changedStepIds": ["s2"]},
            {"steps": [{"id": "s2", "system": ""}]},
            {"steps": [{"id": "s2", "system": "", "description": ""}], "changedStepIds": ["s2"]},
            {"steps": [{"id": "s2", "model": "no.such.model"}], "changedStepIds": ["s2"]},
            {"branches": [branch("s1", "s3", "")]},
        ):
            with self.subTest(answer):
                self.assertNotIn(CLAIM, self.turn(**answer))
                self.assertEqual(self.blueprint._snapshot(), before)
        self.assertEqual(self.turn(), "The blueprint stays as it is.")
        self.assertEqual(self.turn(sections={"systems": "Slack"}), "Filled in: Systems.")
        said = self.turn([{"id": "s2", "name": "Sign", "system": ""}], changedStepIds=["s2"])
        self.assertEqual((said, self.approve.system), ("Renamed the step 'Approve' to 'Sign'.", "Slack"))

    def test_a_line_that_changes_beside_a_new_step_is_reported(self):
        said = self.turn([step("s3", "Pay", "s4"), step("s4", "File"), step("s2", "Approve")], changedStepIds=["s2"])
        self.assertEqual(said, "Added the step 'File'; Changed how the steps connect.")

    def test_a_last_step_and_completion_in_one_message(self):
        answer = reply([step("s3", "Pay", "s4"), step("s4", "File")], text=CLAIM) | {"userSaysComplete": True}
        self.assertEqual(self.draft(say(answer))["message"], "Added the step 'File'; Marked the blueprint as complete.")
        self.assertEqual((self.names()[-1], self.blueprint.is_complete), ("File", True))

    def test_the_case_of_a_removed_step_is_joined(self):
        self.assertIn("Removed the step 'Approve'", self.turn(removedStepIds=["s2"]))
        self.assertEqual(self.links(), {"s1>s3": "Up to 5000 | Over 5000"})

    def test_it_is_joined_too_if_the_model_resends_the_other_branch(self):
        decision = step("s1", "Amount", "s3")
        self.turn([decision], BRANCHES[1:], changedStepIds=["s1"], removedStepIds=["s2"])
        self.assertEqual(self.links(), {"s1>s3": "Up to 5000 | Over 5000"})

    def test_it_is_joined_too_if_deleted_by_hand(self):
        self.blueprint.step_ids = [Command.delete(self.approve.id)]
        self.assertEqual(self.links(), {"s1>s3": "Up to 5000 | Over 5000"})
        self.blueprint.version_ids.sorted("number")[-2].action_restore()
        self.assertEqual(self.links(), {"s1>s2": "Over 5000", "s1>s3": "Up to 5000", "s2>s3": ""})

    def test_the_ways_out_of_a_deleted_fork_keep_their_conditions(self):
        self.turn([step("s4", "Refuse")], [branch("s2", "s4", "Rejected")])
        self.approve.unlink()
        self.assertEqual(self.links(), {"s1>s3": "Up to 5000 | Over 5000", "s1>s4": "Over 5000, Rejected"})

    def test_a_hand_edit_changes_only_when_the_user_asks(self):
        self.blueprint.step_ids = [Command.update(self.approve.id, {"name": "CFO signs", "system": "Teams"})]
        old = STEPS[1] | {"nextStepIds": ["s4"]}
        said = self.turn([old, step("s4", "Log", "s3")], message="After Approve, log it", changedStepIds=["s2"])
        self.assertEqual(said, "Added the step 'Log'.")
        self.turn(
            [old | {"name": "Get approval", "nextStepIds": ["s5"]}, step("s5", "Tell", "s4")], changedStepIds=["s2"]
        )
        self.turn([{"id": "s2", "name": "Approve"}], changedStepIds=["s2"])
        self.assertRecordValues(self.approve, [{"name": "CFO signs", "system": "Teams"}])
        self.assertEqual(set(self.links()), {"s1>s2", "s1>s3", "s2>s5", "s5>s4", "s4>s3"})
        self.turn([{"id": "s2", "name": "Approve"}], message="Call it Approve again", changedStepIds=["s2"])
        self.turn([{"id": "s2", "system": "Slack"}], message="Zurück zum alten Chat", changedFields=["s2.system"])
        self.assertRecordValues(self.approve, [{"name": "Approve", "system": "Slack"}])

    def test_lines_that_were_edited_by_hand_stay_too(self):
        over, up_to = self.blueprint.branch_ids.filtered("label").sorted("label")
        self.blueprint.branch_ids = [Command.update(over.id, {"label": "Over 8000"}), Command.delete(up_to.id)]
        decision = STEPS[0] | {"nextStepIds": ["s2", "s3", "s4"]}
        self.turn([decision, step("s4", "Reject")], [*BRANCHES, branch("s1", "s4", "Negative")], changedStepIds=["s1"])
        self.assertEqual(self.links(), {"s1>s2": "Over 8000", "s2>s3": "", "s1>s4": "Negative"})

    def test_lines_stay_when_their_step_is_resent_for_a_new_name(self):
        self.blueprint.branch_ids = [Command.delete(self.blueprint._branches()["s1", "s3"].id)]
        self.turn([STEPS[0] | {"name": "Total"}], BRANCHES, changedStepIds=["s1"])
        self.assertEqual((self.names()[0], self.links()), ("Total", {"s1>s2": "Over 5000", "s2>s3": ""}))

    def test_a_text_stays_when_another_of_its_step_is_asked_for(self):
        self.blueprint.step_ids = [Command.update(self.approve.id, {"name": "CFO signs"})]
        self.turn([{"id": "s2", "name": "Get approval", "system": "Teams"}], changedFields=["s2.system"])
        self.assertRecordValues(self.approve, [{"name": "CFO signs", "system": "Teams"}])

    def test_what_was_cleared_or_deleted_by_hand_stays_away(self):
        old = drafts(tasks=["Get access", "Ask the bank"], requirements="Pay on time.", exceptions="Late")
        self.draft(old)
        access, bank = self.blueprint.task_ids
        tasks = [Command.delete(access.id), Command.update(bank.id, {"name": "Phone Ann"})]
        self.blueprint.write({"exceptions": False, "requirements_text": False, "task_ids": tasks})
        edited = self.blueprint._snapshot()
        self.draft(old)
        self.assertEqual(self.blueprint._snapshot(), edited)
        self.draft(drafts(tasks=["Get access"], exceptions="Lost"), message="It may be lost. And we must get access")
        self.assertEqual((self.blueprint.exceptions, len(self.blueprint.task_ids)), ("Lost", 2))


@tagged("post_install", "-at_install", "sam_once")
class TestBlueprintForm(BlueprintMixin, SamHttpCase):
    browser_size = "1600x1000"

    def test_typing_outlasts_a_row_that_sam_removes(self):
        self.draft(drafts(CHAIN))
        self.llm.script(say(naming(reply(text=CLAIM), removedStepIds=["s2"])))

        def retype(page, old, new):
            page.click(".o_data_row td[name=name]", old)
            page.replace(".o_selected_row [name=name] input", new)

        with browsing(self, f"/odoo/sam-blueprints/{self.blueprint.id}", self.user.login) as page:
            page.click(".o_notebook .nav-link", "Steps")
            retype(page, "Receive invoice", "Scan invoice")
            retype(page, "Extract totals", "Gone")
            page.click(".o_sam_toggle")
            page.wait_for(".o_sam_chip span")
            page.click(".o_sam_input")
            page.type("Drop the extraction")
            page.press("Enter")
            page.wait_for(".o_sam_change", "Removed")
            retype(page, "Post bill", "Pay bill")
            page.click(".o_form_button_save")
            page.wait_for(".o_form_saved")
            self.assertFalse(page.has(".modal"))
        self.assertEqual(self.names(), ["Scan invoice", "Pay bill"])
