import random
from collections import Counter
from dataclasses import replace
from itertools import combinations

from odoo.tests import BaseCase, tagged

from ...core.blueprint.answer import Answer
from ...core.blueprint.document import SECTIONS, STEP_TEXTS, Blueprint, Step
from ...core.blueprint.hand_edits import HandEdits
from ...core.blueprint.merge import check_answer, merge
from ...core.blueprint.placement import HEIGHT, WIDTH, place_new_steps
from .common import CHAIN, branch, naming, reply, step

WORDS = ["alpha", "bravo", "charlie", "delta", "echo", "foxtrot", "golf", "hotel", "india", "juliett", "kilo", "lima"]


def merged(base, answer, current=None):
    return merge(base, current or base, Answer.model_validate(answer), HandEdits()).blueprint


def withheld(base, answer):
    return list(map(str, merge(base, base, Answer.model_validate(answer), HandEdits()).withheld))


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

    def test_a_step_changes_only_if_it_is_named(self):
        lone = reply([{"id": "s1", "name": "Notify finance"}])
        self.assertEqual(outline(merged(self.base, lone))[0], outline(self.base)[0] | {"s4": "Notify finance"})
        self.assertEqual(merged(self.base, naming(lone, changedStepIds=["s1"])).steps[0].name, "Notify finance")
        whole = reply([CHAIN[0], step("s2", "Read the PDF", "s3", system="Acme"), CHAIN[2]])
        self.assertEqual(merged(self.base, whole), self.base)
        self.assertEqual(withheld(self.base, whole), ["a change to the step 'Extract totals'"])
        named = naming(whole, changedStepIds=["s2"])
        self.assertEqual((merged(self.base, named).steps[1].name, withheld(self.base, named)), ("Read the PDF", []))

    def test_a_step_goes_only_if_it_is_named(self):
        without = reply([step("s1", "Receive invoice", "s3"), CHAIN[2]])
        self.assertEqual(merged(self.base, without), self.base)
        self.assertEqual(withheld(self.base, without), ["what follows 'Receive invoice'"])
        for answer in (naming(without, removedStepIds=["s2"]), naming(reply(), removedStepIds=["extract totals"])):
            self.assertEqual(
                outline(merged(self.base, answer)), ({"s1": "Receive invoice", "s3": "Post bill"}, {"s1>s3": ""})
            )
            self.assertEqual(withheld(self.base, answer), [])

    def test_a_near_name_selects_nothing(self):
        answer = naming(reply([{"id": "s7", "name": "Post bills"}]), removedStepIds=["Extract total"])
        self.assertEqual(outline(merged(self.base, answer))[0], outline(self.base)[0] | {"s7": "Post bills"})
        self.assertEqual(withheld(self.base, answer), ["the removal of 'Extract total', which is no step"])

    def test_a_step_can_take_the_place_and_the_id_of_a_removed_one(self):
        answer = naming(reply([CHAIN[0], step("s2", "Scan", "s3")]), removedStepIds=["s2"])
        self.assertEqual(
            outline(merged(self.base, answer)),
            ({"s1": "Receive invoice", "s4": "Scan", "s3": "Post bill"}, {"s1>s4": "", "s4>s3": ""}),
        )

    def test_steps_change_order_if_they_are_named(self):
        answer = reply(
            [step("s1", "Receive invoice", "s3"), step("s3", "Post bill", "s2"), step("s2", "Extract totals")]
        )
        self.assertEqual(merged(self.base, answer), self.base)
        result = merged(self.base, naming(answer, changedStepIds=["s1", "s2", "s3"]))
        self.assertEqual(set(result.links), {("s1", "s3"), ("s3", "s2")})

    def test_a_step_inserted_in_a_branch_keeps_its_condition(self):
        base = merged(self.base, reply(branches=[branch("s2", "s3", "Readable")]))
        result = merged(base, reply([step("s2", "Extract totals", "s4"), step("s4", "Check", "s3")]))
        self.assertEqual(outline(result)[1], {"s1>s2": "", "s2>s4": "Readable", "s4>s3": ""})

    def test_a_new_branch_leaves_the_main_path(self):
        answer = reply([{"id": "s4", "name": "Alert me"}], branches=[branch("s2", "s4", "Unreadable")])
        self.assertEqual(outline(merged(self.base, answer))[1], {"s1>s2": "", "s2>s3": "", "s2>s4": "Unreadable"})

    def test_a_nameless_new_step_is_refused(self):
        with self.assertRaisesRegex(ValueError, "needs a name"):
            check_answer(Answer.model_validate(reply([{"id": "s9"}])), self.base, HandEdits())

    def test_the_rules_hold_for_any_answer_and_any_hand_edit(self):
        rng, seen = random.Random(1000), Counter()
        for _case in range(1500):
            base = self.random_blueprint(rng)
            current = self.edit_by_hand(rng, base)
            answer = self.random_answer(rng, base)
            result = merged(base, answer, current)
            with self.subTest(base=base, current=current, answer=answer):
                self.assert_steps_kept(base, current, result, answer["blueprint"])
                self.assert_texts_kept(base, current, result, answer)
                self.assert_links_sound(base, current, result)
                self.assertEqual(Blueprint.from_json(result.to_json()), result)
            old, new = ({key.id for key in blueprint.steps} for blueprint in (current, result))
            seen.update(added=bool(new - old), removed=bool(old - new), edited=base != current)
        self.assertGreater(min(seen.values()), 50, seen)

    def assert_steps_kept(self, base, current, result, draft):
        before, after = ({key.id: key for key in blueprint.steps} for blueprint in (base, result))
        self.assertEqual(len(after), len(result.steps))
        self.assertFalse((set(before) - {key.id for key in current.steps}) & set(after), "a deleted step came back")
        for stored in current.steps:
            edits = [name for name in STEP_TEXTS if getattr(stored, name) != getattr(before.get(stored.id), name, None)]
            if stored.id not in after:
                self.assertEqual((stored.id in draft["removedStepIds"], edits), (True, []))
                continue
            if stored.id not in draft["changedStepIds"]:
                edits += [name for name in STEP_TEXTS if getattr(stored, name)]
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
        return naming(answer, removedStepIds=rng.sample(ids, rng.randint(0, 2)), changedStepIds=rng.sample(ids, 2))
