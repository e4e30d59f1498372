import random
import tracemalloc
from collections import Counter

from odoo.tests import BaseCase, tagged

from ...core.criteria.actions import check_answer, match_name
from ...core.criteria.protocol import read_request
from ...core.criteria.review import find_clashes
from ...core.criteria.shapes import Answer, Criterion
from ...core.flow import TurnError
from .common import FLEET, LEGACY, ORDERS, ROUTES, apply_as_client, body, create, criterion, delete, is_uuid4, update

STORED = [ROUTES, FLEET, LEGACY, ORDERS]


def check(*actions, stored=STORED):
    answer = Answer.model_validate({"message": "Done.", "actions": actions})
    return check_answer(answer, [Criterion(**item) for item in stored])


@tagged("post_install", "-at_install")
class TestCriteriaActions(BaseCase):
    def test_a_name_or_whole_words_of_it_match(self):
        others = [criterion("a", "ISO 9001"), criterion("b", "Sécurité"), criterion("c", "Fleet Tracking History")]
        stored = [Criterion(**item) for item in [*STORED, *others, criterion("d", "Route Planner", archived=True)]]
        for reference, expected in {
            "FLEET  tracking": ["crit-002"],
            "legacy": ["crit-003"],
            "legasy suport": [],
            "optim": [],
            "route": ["crit-001"],
            "route planner": ["d"],
            "securite": ["b"],
            "tracking": ["crit-002", "crit-004", "c"],
            "ISO 9002": [],
            "Parcel Tracking": [],
            "crit-999": [],
            "the": [],
            "???": [],
        }.items():
            with self.subTest(reference):
                self.assertEqual([item.id for item in match_name(reference, stored)], expected)

    def test_a_loose_name_finds_and_does_not_rename(self):
        for fields in (
            {"name": "fleet"},
            {"id": "fleet", "name": "fleet"},
            {"id": "made-up", "name": "fleet tracking"},
        ):
            with self.subTest(fields):
                batch = check({"type": "update", "criterion": {**fields, "importance": "High"}, "summary": "s"})
                self.assertEqual(batch.actions[0].to_json()["criterion"], FLEET | {"importance": "high"})
        self.assertEqual(check(update("fleet", name="Live Map")).actions[0].after.name, "Live Map")

    def test_a_near_name_is_asked_about_and_never_changed(self):
        stored = [
            criterion("a", "Contract Management"),
            criterion("b", "ERP Integration"),
            criterion("c", "Price < 10k"),
        ]
        for action, meant in [
            (delete("Contact Management"), "a"),
            (update("wrong-id", name="ERP Integration API", importance="high"), "b"),
            (update("wrong-id", name="Integration"), "b"),
            (delete("Price > 10k"), "c"),
        ]:
            with self.subTest(action):
                batch = check(create("SSO"), action, stored=stored)
                self.assertEqual((batch.actions, [item.id for item in batch.candidates]), ([], [meant]))

    def test_case_can_change_and_a_description_can_be_cleared(self):
        for reference in ("crit-002", "Fleet Tracking", None):
            self.assertEqual(check(update(reference, name="FLEET tracking")).actions[0].after.name, "FLEET tracking")
        self.assertEqual(check(update("crit-002", description="")).actions[0].after.description, "")
        self.assertEqual(
            check(update("crit-002", name="", description="", type="business")).criteria[1].description,
            FLEET["description"],
        )

    def test_blank_fields_blank_nothing_and_client_keys_come_back(self):
        batch = check(update("crit-002", name="", description=None, type="technical"), stored=[FLEET | {"weight": 3}])
        self.assertEqual(batch.actions[0].to_json()["criterion"], FLEET | {"type": "technical", "weight": 3})

    def test_a_later_action_can_use_the_id_that_the_model_made_up(self):
        first, second = check(create("SSO", id="new-1"), update("new-1", importance="high")).actions
        self.assertTrue(is_uuid4(first.after.id))
        self.assertEqual((second.after.id, second.after.importance), (first.after.id, "high"))

    def test_what_cannot_be_done_is_named(self):
        for cause, actions in {
            "no criterion has the id or name 'crit-9'": [delete("crit-9")],
            "deleted and then updated": [delete("crit-002"), update("crit-002", name="x")],
            "with a name": [create(" ")],
            "must include criterion_id": [{"type": "delete", "summary": "s"}],
            "fields to change": [update("crit-002")],
            "summary": [delete("crit-002", summary=" ")],
            "at most 200": [create("x" * 201)],
        }.items():
            with self.subTest(cause), self.assertRaisesRegex(ValueError, cause):
                check(*actions)

    def test_a_flood_of_bad_items_is_refused_before_it_is_read(self):
        for key in ("criteria", "chat_history"):
            payload = body(**{key: [{}] * 300_000})
            tracemalloc.start()
            self.addCleanup(tracemalloc.stop)
            with self.assertRaisesRegex(TurnError, f"^{key} has too many items: the limit is \\d+$"):
                read_request(payload, 50)
            self.assertLess(tracemalloc.get_traced_memory()[1], 1_000_000)
            tracemalloc.stop()

    def test_whatever_the_model_says_the_client_ends_with_valid_criteria(self):
        rng, outcomes, stored = random.Random(20240115), Counter(), STORED
        for _turn in range(3000):
            stored = stored if 2 < len(stored) < 12 else STORED
            proposals = [self.random_action(rng, stored) for _action in range(rng.randint(1, 4))]
            try:
                batch = check(*proposals, stored=stored)
            except ValueError:
                outcomes["refused"] += 1
                continue
            actions = [action.to_json() for action in batch.actions]
            outcomes.update([action["type"] for action in actions] or ["ambiguous"])
            for action in actions:
                target = action.get("criterion_id") or action["criterion"]["id"]
                self.assertEqual(target in {item["id"] for item in stored}, action["type"] != "create", proposals)
                self.assertTrue(action["type"] != "create" or is_uuid4(target))
                stored = apply_as_client(stored, [action])
            self.assert_valid(stored)
        self.assertGreater(
            min(outcomes[key] for key in ("create", "update", "delete", "refused", "ambiguous")), 50, outcomes
        )

    def assert_valid(self, criteria):
        self.assertEqual(len({item["id"] for item in criteria}), len(criteria))
        for item in criteria:
            self.assertEqual(
                {key: type(value) for key, value in item.items()}, {key: type(value) for key, value in FLEET.items()}
            )
            self.assertTrue(0 < len(item["name"].strip()) <= 200)
            self.assertIn(item["importance"], ("low", "medium", "high"))
            self.assertIn(item["type"], ("feature", "technical", "business", "compliance"))

    def random_action(self, rng, stored):
        def pick(*values):
            return rng.choice([None, "", " ", 7, [], {}, True, "x" * 300, "urgent"] if rng.random() < 0.06 else values)

        def reference():
            item = rng.choice(stored)
            return pick(item["id"], item["id"], item["name"].lower(), item["name"].split()[-1], "new-1")

        fields = {
            "id": reference(),
            "name": pick("Data Export", "Cost Tracking", reference()),
            "description": pick("Some text", None),
            "importance": pick("low", "High", "medium"),
            "type": pick("feature", "Compliance"),
            "isArchived": pick(True, False),
            "colour": "red",
        }
        draft = {key: value for key, value in fields.items() if rng.random() < 0.8}
        kind = pick("create", "update", "delete")
        return {"type": kind, "criterion": pick(draft), "criterion_id": pick(None, reference()), "summary": pick("s")}


@tagged("post_install", "-at_install")
class TestCriteriaReview(BaseCase):
    def test_clashes(self):
        for first, second, expected in [
            ({"name": "Fleet Tracking"}, {"name": "tracking of the fleet"}, "duplicate"),
            ({"name": "Route Optimization"}, {"name": "Route Optimisation"}, "duplicate"),
            ({"name": "Single Sign-On"}, {"name": "Single signon", "importance": "low"}, "rating"),
            ({"name": "Cloud Storage"}, {"name": "No Cloud Storage"}, "opposite"),
            ({"name": "Cloud Only"}, {"name": "On-Premise Installation"}, "opposite"),
            (
                {"name": "A", "description": "Must use cookies"},
                {"name": "B", "description": "Must not use cookies"},
                "opposite",
            ),
            ({"name": "Cloud Backup"}, {"name": "On-Premise Agent"}, None),
            ({"name": "Must run in the cloud or on-premise"}, {"name": "SaaS Only"}, None),
            ({"name": "Fleet Tracking"}, {"name": "Order Tracking"}, None),
            ({"name": "ISO 27001"}, {"name": "ISO 27701"}, None),
            ({"name": "Data Import"}, {"name": "Data Export"}, None),
            ({"name": "Price < 10k"}, {"name": "Price > 10k"}, None),
            ({"name": "C++ SDK"}, {"name": "C# SDK"}, None),
            ({"name": "Backups"}, {"name": "Backups", "isArchived": True}, None),
        ]:
            with self.subTest(first=first, second=second):
                pair = [Criterion(**criterion(key, "") | fields) for key, fields in (("a", first), ("b", second))]
                self.assertEqual([clash.kind for clash in find_clashes(pair)], [expected] if expected else [])
