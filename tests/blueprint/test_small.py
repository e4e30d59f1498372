from odoo.tests import tagged

from ..common import SamCase
from ..scripted_model import say
from .common import BlueprintMixin


def fact(kind, name="", condition="", **fields):
    return {"is": kind, "name": name, "if": condition, **fields}


@tagged("post_install", "-at_install", "sam_once")
class TestBlueprintWithASmallModel(BlueprintMixin, SamCase):
    def tell(self, message, *facts):
        self.configure(compact_prompt=True)
        return self.draft(say({"facts": facts}), message=message)["message"]

    def links(self):
        blueprint = self.blueprint._snapshot()
        names = {step.id: step.name for step in blueprint.steps}
        return {(names[a], label, names[b]) for (a, b), label in blueprint.links.items()}

    def test_the_server_draws_the_facts(self):
        self.tell("Ship faster", fact("goal"))
        reply = self.tell("We pack it", fact("step", "Pack", app="Trello"))
        self.assertEqual(reply, "Added the step 'Pack'; Updated the requirements.\n\nWhat happens after 'Pack'?")
        self.tell("It starts in shopify", fact("start", "Order arrives", app="Shopify"))
        self.tell(
            "Heavy ones get checked, then all ship", fact("rule", "Check", "Heavy", by="person"), fact("step", "Ship")
        )
        self.tell("If it is lost we refund", fact("problem", "Refund", "Lost"), fact("step", "ship"))
        self.assertEqual(self.names(), ["Order arrives", "Pack", "Heavy?", "Check", "Ship", "Refund"])
        self.assertEqual(
            self.links(),
            {
                ("Order arrives", "", "Pack"),
                ("Pack", "", "Heavy?"),
                ("Heavy?", "Yes", "Check"),
                ("Heavy?", "No", "Ship"),
                ("Check", "", "Ship"),
                ("Ship", "Lost", "Refund"),
            },
        )
        expected = {"business_objectives": "Ship faster", "systems": "Shopify", "exceptions": "Lost: Refund"}
        self.assertRecordValues(self.blueprint, [expected | {"human_touchpoints": "Check", "phase": "validation"}])
        self.assertEqual(len(self.blueprint.requirements_text.splitlines()), 5)
        self.assertEqual(len({str(request["messages"][:-1]) for request in self.llm.requests}), 1)

        self.assertRegex(self.tell("Drop the gift wrap", fact("remove", step="Pack")), "^The blueprint stays as it is")
        self.tell("No packing. Over 9 kg", fact("remove", step="Pack"), fact("rename", "Heavy: 9 kg?", step="Heavy?"))
        self.assertIn(("Order arrives", "", "Heavy: 9 kg?"), self.links())
        self.assertNotIn("?", self.tell("Das ist alles", fact("finished")))
        self.assertTrue(self.blueprint.is_complete)

    def test_words_copied_from_a_known_step_are_not_taken_for_the_users(self):
        self.tell("We pack it", fact("step", "Pack it"))
        self.tell("Over 9 kg, we pack twice", fact("rule", "Pack again", "Pack it"), fact("data", fields="Pack it"))
        self.assertEqual(self.links(), {("Pack it", "", "Over 9 kg?"), ("Over 9 kg?", "Yes", "Pack again")})
        self.assertFalse(any(self.blueprint.step_ids.mapped("data")))
