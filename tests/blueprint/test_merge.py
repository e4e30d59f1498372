import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

from odoo.tests import BaseCase, tagged

from ...core.blueprint.answer import Answer
from ...core.blueprint.document import SECTIONS, STEP_TEXTS, Blueprint, Step
from ...core.blueprint.merge import check_answer, merge
from ...core.blueprint.placement import HEIGHT, WIDTH, place_new_steps
from .common import CHAIN, branch, reply, step

WORDS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliett", "kilo", "lima"]


def merged(base, answer, message="Go on", current=None):
    return merge(base, current or base, Answer.model_validate(answer), message)


def outline(blueprint):
    return {key.id: key.name for key in blueprint.steps}, {
        f"{a}>{b}": label for (a, b), label in blueprint.links.items()
    }


@tagged("post_install", "-at_install")
class TestBlueprintMerge(BaseCase):
    def setUp(self):
        super().setUp()
        self.base = merged(Blueprint(), reply(CHAIN))

    def test_other_spellings_of_the_same_answer(self):
        expected = {"1": "Start", "2": "Check", "3": "End"}, {"1>2": "", "2>3": "ok"}
        for blueprint in [
            {
                "steps": [
                    {
                        "stepNumber": 1,
                        "title": "Start",
                        "type": "Trigger",
                        "nextSteps": [2],
                        "systemsInvolved": ["Gmail"],
                    },
                    {"stepNumber": 2, "title": "Check", "type": "Logic"},
                    {"stepNumber": 3, "title": "End", "nextSteps": None, "position": "left"},
                ],
                "branches": [{"parentStep": 2, "targetStep": "3", "condition": "ok"}],
                "sections": [{"key": "systems", "content": "Gmail"}],
            },
            {
                "steps": [{"id": "1", "name": "Start"}, {"id": "2", "label": "Check"}, {"id": "3", "name": "End"}],
                "branches": [{"source": "Check", "target": "End", "label": "ok"}, branch("2", "9", "nowhere")],
                "tasks": None,
                "sections": {"Systems": ["Gmail"], "exceptions": "TBD", "success_criteria": "..."},
            },
        ]:
            result = merged(Blueprint(), {"chatResponse": "", "blueprint": blueprint})
            self.assertEqual(outline(result), expected)
            self.assertEqual({name: text for name, text in result.sections.items() if text}, {"systems": "Gmail"})

    def test_renumbered_steps_keep_their_ids_and_places(self):
        steps = [step("s1", "Receive invoice", "s2"), step("s2", "Scan for viruses", "s3")]
        result = merged(self.base, reply([*steps, step("s3", "extract totals", "s4"), step("s4", "Post bill")]))
        self.assertEqual([key.id for key in result.steps], ["s1", "s4", "s2", "s3"])
        self.assertEqual(set(result.links), {("s1", "s4"), ("s4", "s2"), ("s2", "s3")})
        self.assertLessEqual(
            {(key.id, key.position) for key in self.base.steps}, {(key.id, key.position) for key in result.steps}
        )

    def test_a_reused_id_renames_only_when_that_is_meant(self):
        lone = reply([{"id": "s1", "name": "Notify finance"}])
        self.assertEqual(outline(merged(self.base, lone))[0], outline(self.base)[0] | {"s4": "Notify finance"})
        self.assertEqual(merged(self.base, lone, "Rename the first step").steps[0].name, "Notify finance")
        whole = reply([CHAIN[0], step("s2", "Read the PDF", "s3"), CHAIN[2]])
        self.assertEqual(
            [key.name for key in merged(self.base, whole).steps], ["Receive invoice", "Read the PDF", "Post bill"]
        )

    def test_a_step_goes_only_if_the_user_asked(self):
        without = reply([step("s1", "Receive invoice", "s3"), CHAIN[2]])
        for message, goes in {
            "Remove the extraction step": True,
            "Please drop step 2.": True,
            "We don't need to extract totals, and add nothing": True,
            "The totals step is not needed": True,
            "Delete that step": True,
            "Remove the parsing step": True,
            "Start over": True,
            "It comes by email": False,
            "Don't remove the extraction step": False,
            "Remove duplicate attachments from the mailbox": False,
            "Remove the bill step but keep extracting totals": False,
            "If the scan fails we start over with a new copy": False,
        }.items():
            with self.subTest(message):
                expected = ({"s1": "Receive invoice", "s3": "Post bill"}, {"s1>s3": ""}) if goes else outline(self.base)
                self.assertEqual(outline(merged(self.base, without, message)), expected)

    def test_asking_for_one_removal_loses_no_other_step(self):
        result = merged(self.base, reply([step("s1", "Receive invoice")]), "Remove the totals step")
        self.assertEqual(outline(result), ({"s1": "Receive invoice", "s3": "Post bill"}, {"s1>s3": ""}))

    def test_a_step_can_be_named_by_its_system_or_another_form_of_its_name(self):
        base = merged(self.base, reply([step("s4", "Notify finance", system="Slack")]))
        for message in ("Remove the notification", "No need for Slack"):
            self.assertEqual(merged(base, reply(CHAIN[:1]), message).steps, self.base.steps)

    def test_a_flagged_removal_works_in_any_language_if_the_step_is_named(self):
        answer = {"chatResponse": "", "blueprint": {"removedStepIds": ["s2"]}}
        self.assertEqual(len(merged(self.base, answer, "Supprime « Extract totals »").steps), 2)
        self.assertEqual(len(merged(self.base, answer, "Merci").steps), 3)

    def test_steps_can_change_order(self):
        steps = [step("s1", "Receive invoice", "s3"), step("s3", "Post bill", "s2"), step("s2", "Extract totals")]
        self.assertEqual(set(merged(self.base, reply(steps), "Post first").links), {("s1", "s3"), ("s3", "s2")})

    def test_a_new_branch_leaves_the_main_path(self):
        answer = reply([{"id": "s4", "name": "Alert me"}], branches=[branch("s2", "s4", "Unreadable")])
        self.assertEqual(outline(merged(self.base, answer))[1], {"s1>s2": "", "s2>s3": "", "s2>s4": "Unreadable"})

    def test_a_nameless_new_step_is_refused(self):
        with self.assertRaisesRegex(ValueError, "needs a name"):
            check_answer(Answer.model_validate(reply([{"id": "s9"}])), self.base, "Go on")

    def test_the_rules_hold_for_any_answer_and_any_hand_edit(self):
        rng, seen = random.Random(1000), Counter()
        for _case in range(1500):
            base = self.random_blueprint(rng)
            current = self.edit_by_hand(rng, base)
            victim = rng.choice(base.steps) if base.steps and rng.random() < 0.3 else None
            answer = self.random_answer(rng, base)
            result = merged(base, answer, f"Remove the {victim.name} step" if victim else "Carry on", current)
            with self.subTest(base=base, current=current, answer=answer, victim=victim):
                self.assert_steps_kept(base, current, result, victim)
                self.assert_texts_kept(base, current, result, answer)
                self.assert_links_sound(base, current, result)
                self.assertEqual(Blueprint.from_json(result.to_json()), result)
            old, new = ({key.id for key in blueprint.steps} for blueprint in (current, result))
            seen.update(added=bool(new - old), removed=bool(old - new), edited=base != current)
        self.assertGreater(min(seen.values()), 50, seen)

    def assert_steps_kept(self, base, current, result, victim):
        before, after = ({key.id: key for key in blueprint.steps} for blueprint in (base, result))
        self.assertEqual(len(after), len(result.steps))
        self.assertFalse((set(before) - {key.id for key in current.steps}) & set(after), "a deleted step came back")
        for stored in current.steps:
            edits = [name for name in STEP_TEXTS if getattr(stored, name) != getattr(before.get(stored.id), name, None)]
            if stored.id not in after:
                self.assertEqual((stored.id, edits), (victim and victim.id, []))
                continue
            for name in ("position", *edits):
                self.assertEqual(getattr(after[stored.id], name), getattr(stored, name))
        for (a, b), (x, y) in combinations([key.position for key in result.steps], 2):
            self.assertTrue(abs(a - x) >= WIDTH or abs(b - y) >= HEIGHT, "two steps overlap")

    def assert_texts_kept(self, base, current, result, answer):
        for name in SECTIONS:
            was_empty = not base.sections[name] and not current.sections[name]
            expected = answer["blueprint"]["sections"].get(name, "") if was_empty else current.sections[name]
            self.assertEqual(result.sections[name], expected)
        proposed = answer["requirementsText"] if base.requirements == current.requirements else None
        self.assertEqual(result.requirements, proposed or current.requirements)

    def assert_links_sound(self, base, current, result):
        ids = {key.id for key in result.steps}
        self.assertTrue(all(a in ids and b in ids and a != b for a, b in result.links))
        self.assertFalse((set(base.links) - set(current.links)) & set(result.links), "a deleted link came back")
        self.assertLessEqual(current.links.items() - base.links.items(), result.links.items())

    def random_links(self, rng, ids):
        return {tuple(rng.sample(ids, 2)): rng.choice(["", "yes", "no"]) for _link in ids[1:]}

    def random_blueprint(self, rng):
        steps = [Step(f"s{number}", name) for number, name in enumerate(rng.sample(WORDS, rng.randint(0, 8)), 1)]
        sections = {name: rng.choice(["", "stored"]) for name in SECTIONS}
        return place_new_steps(
            Blueprint(steps, self.random_links(rng, [key.id for key in steps]), [], sections, "stored")
        )

    def edit_by_hand(self, rng, base):
        def sometimes(changed, same):
            return changed if rng.random() < 0.12 else same

        steps = [
            replace(key, name=sometimes(f"hand {key.id}", key.name), position=sometimes((500 * n, -900), key.position))
            for n, key in enumerate(base.steps)
            if sometimes(False, True)
        ]
        steps += sometimes([Step(f"s{len(base.steps) + 1}", "by hand")], [])
        ids = [key.id for key in steps]
        links = {pair: label for pair, label in base.links.items() if set(pair) <= set(ids) and sometimes(False, True)}
        sections = {name: sometimes(rng.choice(["", "hand"]), text) for name, text in base.sections.items()}
        links |= sometimes(self.random_links(rng, ids), {})
        return place_new_steps(Blueprint(steps, links, [], sections, sometimes("hand", base.requirements)))

    def random_answer(self, rng, base):
        ids = [f"s{number}" for number in range(1, 12)]
        steps = [{"id": key.id, "name": key.name} for key in base.steps if rng.random() < 0.7]
        steps += [{"id": rng.choice([*ids, "", "a b"]), "name": name} for name in rng.sample(WORDS, rng.randint(0, 3))]
        if rng.random() < 0.3:
            rng.shuffle(steps)
            steps = [key | {"id": f"s{number}"} for number, key in enumerate(steps, 1)]
        for key in steps:
            key.update(description="model", nextStepIds=rng.choice([None, [], rng.sample(ids, 2)]))
            key.update(position=rng.choice([None, {"x": rng.randint(0, 900), "y": 0}]))
        branches = [branch(a, b, label) for (a, b), label in self.random_links(rng, ids).items()]
        answer = reply(
            steps,
            branches=branches,
            requirements=rng.choice([None, "model"]),
            **dict.fromkeys(rng.sample(SECTIONS, 3), "model"),
        )
        answer["blueprint"]["removedStepIds"] = rng.sample(ids, rng.randint(0, 2))
        return answer
