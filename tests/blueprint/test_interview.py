from odoo.tests import BaseCase, tagged

from ...core.blueprint.answer import Answer
from ...core.blueprint.apps import APPS
from ...core.blueprint.document import SECTIONS, Blueprint, Step
from ...core.blueprint.phases import determine_phase
from ...core.blueprint.reply import Interview, choose_question, is_complete, questions_in
from ...core.blueprint.thinking import thinking_steps
from ...core.blueprint.wording import to_mermaid
from .common import reply

OBJECTIVES, EXCEPTIONS, PEOPLE = "business_objectives", "exceptions", "human_touchpoints"


def english(text, *args, **kwargs):
    return text % (args or kwargs)


def blueprint(steps, *filled, **sections):
    texts = dict.fromkeys(SECTIONS, " ") | dict.fromkeys(filled, "text") | sections
    return Blueprint([Step(f"s{number}", f"Step {number}") for number in range(steps)], sections=texts)


def question(offered, state, asked=(), apps=(), text="Got it."):
    answer = Answer.model_validate(reply(question=offered, text=text))
    return choose_question(
        Interview("Go on", list(asked), list(apps), False), answer, state, determine_phase(state, 3), english
    )


@tagged("post_install", "-at_install")
class TestBlueprintInterview(BaseCase):
    def test_every_boundary_of_the_phase_rule(self):
        everything = (OBJECTIVES, EXCEPTIONS, PEOPLE)
        for messages, steps, filled, phase in [
            (0, 0, (), "discovery"),
            (2, 0, (), "discovery"),
            (2, 0, everything, "discovery"),
            (3, 0, (), "flow"),
            (3, 0, everything, "flow"),
            (1, 1, (), "flow"),
            (2, 1, (), "flow"),
            (9, 2, everything, "flow"),
            (9, 3, (), "flow"),
            (9, 3, (EXCEPTIONS, PEOPLE), "flow"),
            (9, 6, (EXCEPTIONS, PEOPLE), "flow"),
            (9, 3, (OBJECTIVES,), "details"),
            (9, 6, (OBJECTIVES,), "details"),
            (9, 7, (), "details"),
            (9, 3, (OBJECTIVES, EXCEPTIONS), "details"),
            (9, 3, (OBJECTIVES, PEOPLE), "details"),
            (9, 7, (EXCEPTIONS,), "details"),
            (9, 7, (PEOPLE,), "details"),
            (9, 7, (EXCEPTIONS, PEOPLE), "validation"),
            (0, 3, everything, "validation"),
            (9, 6, everything, "validation"),
        ]:
            with self.subTest(messages=messages, steps=steps, filled=filled):
                self.assertEqual(determine_phase(blueprint(steps, *filled), messages), phase)

    def test_a_question_is_shown_whole(self):
        for offered in (
            "Is the limit the same for U.S. suppliers?",
            "Does Acme Inc. Europe send them too?",
            "Does Dr. Meier approve them?",
            "Gibt es Ausnahmen, z. B. Gutschriften?",
            "If it is over 5000, and is from a new vendor, who signs?",
            'Should "Is it paid?" come before Over 1000? in the flow?',
            "Is https://example.com/in?kind=bill the address?",
        ):
            self.assertEqual(question(offered, blueprint(3)), offered)
            self.assertEqual(question("", blueprint(3), text=f"Got it. {offered}"), offered)
        for offered in ("Prof. Huber signs approx. 5 a day. Is that so?", "How often? For example, each morning."):
            self.assertEqual(question(offered, blueprint(3)), offered)
            self.assertNotEqual(question(offered, blueprint(3), [*questions_in(offered)]), offered)

    def test_exactly_one_question(self):
        for offered, expected in {
            "Is it daily? Who runs it?": "Is it daily?",
            "Quick questions:\n- Is it daily?\n- Who runs it?": "Quick questions:\n- Is it daily?",
            "Is it Xero, Sage, or something else?": "Is it Xero, Sage, or something else?",
            "Is it daily": "Is it daily?",
            "每天运行吗？谁负责？": "每天运行吗？",
        }.items():
            self.assertEqual(question(offered, blueprint(3)), expected)
        self.assertEqual(question("", blueprint(3), text="Fine. Is it daily?"), "Is it daily?")
        self.assertIn("systems", question("N/A", blueprint(3), text='I added "Is it paid?" as a check.'))

    def test_without_a_usable_question_the_gaps_are_taken_in_order(self):
        asked = []
        for _turn in range(12):
            asked.append(question(asked[-1].upper() if asked else "", blueprint(3, OBJECTIVES), asked[-5:]))
            self.assertNotIn(asked[-1], asked[-6:-1])
        for text, topic in zip(asked, ("systems", "data", "fails", "approve", "person"), strict=False):
            self.assertIn(topic, text)
        self.assertIn(
            "fails", question("", blueprint(3, OBJECTIVES, systems="Gmail", business_requirements="Two fields"))
        )

    def test_the_model_may_run_ahead_of_a_gap_only_twice(self):
        asked = ["Who approves it?", "What if it fails?"]
        self.assertEqual(question("Who is notified?", blueprint(3), asked[:1]), "Who is notified?")
        self.assertIn("systems", question("Who is notified?", blueprint(3), asked))

    def test_it_does_not_ask_for_a_system_that_odoo_is(self):
        for offered, known in {
            "Which accounting system should the invoice data go to?": True,
            "What software do you use for accounting?": True,
            "Which CRM do you use?": True,
            "Which email tool do you use?": False,
            "Which fields does the accounting system need?": False,
            "What should happen if the accounting system is down?": False,
        }.items():
            with self.subTest(offered):
                self.assertEqual(question(offered, blueprint(3)), offered)
                self.assertEqual(question(offered, blueprint(3), apps=APPS) != offered, known)

    def test_the_model_reports_completion_and_no_sentence_about_the_process_ends_the_interview(self):
        for message, reported, was_complete, flow_changed, expected in [
            ("Looks good!", None, False, False, True),
            ("That’s complete.", None, False, False, True),
            ("Passt so, danke", True, False, False, True),
            ("Noch ein Schritt, dann passt es", True, False, True, True),
            ("Noch ein Schritt", None, True, True, False),
            ("The clerk checks it and it is done", None, False, False, False),
            ("Looks good so far", False, False, False, False),
            ("Thanks", None, True, False, True),
            ("Attends, pas fini", False, True, False, False),
        ]:
            answer = Answer.model_validate(reply() | {"userSaysComplete": reported})
            self.assertEqual(
                is_complete(Interview(message, [], [], was_complete), answer, flow_changed), expected, message
            )

    def test_thinking_follows_the_phase_the_message_and_the_blueprint(self):
        for phase, message, state, expected in [
            ("discovery", "We lose leads", blueprint(0), "handle leads"),
            ("flow", "From Gmail into QuickBooks", blueprint(1), "from Gmail to QuickBooks"),
            ("flow", "QuickBooks", blueprint(1, systems="Gmail"), "from Gmail to QuickBooks"),
            ("details", "Over $1000, my manager approves", blueprint(3), "threshold of $1000"),
            ("validation", "Fine", blueprint(8), "all 8 steps"),
        ]:
            self.assertIn(expected, "\n".join(map(str, thinking_steps(phase, message, state))))

    def test_no_text_can_break_out_of_the_mermaid_diagram(self):
        state = Blueprint([Step("end", 'Say "hi" <b>\n```', "decision"), Step("x", "Done")], {("end", "x"): "a|b"})
        self.assertEqual(
            to_mermaid(state).splitlines(),
            [
                "flowchart TD",
                '    n1{"Say #34;hi#34; #60;b#62; #96;#96;#96;"}',
                '    n2["Done"]',
                '    n1 -->|"a#124;b"| n2',
            ],
        )
