from odoo import Command
from odoo.exceptions import AccessError, UserError, ValidationError
from odoo.tests import Form, new_test_user, tagged

from ..common import SamCase, SamHttpCase
from ..flow_common import last_change, meanwhile, undo_last
from .common import acts, create, delete, is_uuid4, update


class ProjectMixin:
    def setUp(self):
        super().setUp()
        criteria = [
            {"name": "Fleet Tracking", "description": "GPS for all vans"},
            {"name": "Legacy Support", "importance": "low", "type": "technical"},
        ]
        values = {
            "name": "Vans",
            "category": "Logistics Software",
            "criterion_ids": [Command.create(c) for c in criteria],
        }
        self.project = self.env["ai.evaluation"].with_user(self.user).create(values)
        self.fleet, self.legacy = self.project.criterion_ids

    def rows(self, project=None):
        self.env.invalidate_all()
        return [(item.name, item.importance, item.active) for item in (project or self.project)._criteria()]


@tagged("post_install", "-at_install")
class TestCriteriaInOdoo(ProjectMixin, SamCase):
    def chat(self, *answers):
        self.llm.script(*answers)
        return self.brain().chat("Do it", {"model": "ai.evaluation", "record_id": self.project.id})

    def test_the_domain(self):
        location = {"url": f"/odoo/sam-evaluations/{self.project.id}"}
        self.assertEqual(
            self.env["ai.location.introspector"].with_user(self.user).introspect(location)["domain"], "criteria"
        )

    def test_a_turn_and_its_undo(self):
        before = self.rows()
        result = self.chat(
            acts(create("SSO", type="technical"), update(self.fleet.uuid, importance="high"), delete("legacy"))
        )
        self.assertEqual(
            self.rows(), [("Fleet Tracking", "high", True), ("Legacy Support", "low", False), ("SSO", "medium", True)]
        )
        self.assertEqual(self.fleet.description, "GPS for all vans")
        self.assertEqual(self.project.criterion_ids[-1].uuid, result["actions"][0]["criterion"]["id"])
        self.assertEqual(
            last_change(self.env).lines,
            [
                "Created 'SSO' (medium priority, technical)",
                "Updated 'Fleet Tracking' importance from medium to high",
                "Archived 'Legacy Support'",
            ],
        )
        undo_last(self.project.env)
        self.assertEqual(self.rows(), before)

    def test_undo_spares_a_later_edit(self):
        self.chat(acts(create("SSO"), update("fleet", importance="high")))
        self.fleet.name = "Live Map"
        with self.assertRaisesRegex(UserError, "'Fleet Tracking' changed since"):
            undo_last(self.project.env)
        self.assertEqual(len(self.rows()), 3)

    def test_an_edit_made_meanwhile_is_not_overwritten(self):
        answer = acts(create("SSO"), update("fleet", importance="high"))
        with meanwhile(self.env["ai.flow.criteria"], lambda: self.fleet.write({"importance": "low"})):
            result = self.chat(answer)
        self.assertIn("'Fleet Tracking' changed while", result["message"])
        self.assertEqual(self.rows(), [("Fleet Tracking", "low", True), ("Legacy Support", "low", True)])
        with meanwhile(self.env["ai.flow.criteria"], lambda: self.legacy.write({"name": "Scanners"})):
            self.chat(answer)
        self.assertEqual(
            self.rows(), [("Fleet Tracking", "high", True), ("Scanners", "low", True), ("SSO", "medium", True)]
        )

    def test_a_batch_with_one_bad_action_changes_nothing(self):
        before, answer = self.rows(), acts(create("SSO"), delete("Backups"))
        with self.assertRaises(UserError):
            self.chat(answer, answer)
        self.assertEqual(self.rows(), before)

    def test_the_limit_holds_by_hand_and_leaves_room_for_a_swap(self):
        self.configure(criteria_limit=2)
        with self.assertRaisesRegex(ValidationError, "at most 2 active"), self.env.cr.savepoint():
            self.project.write({"criterion_ids": [Command.create({"name": "SSO"})]})
        self.chat(acts(create("SSO"), delete("legacy")))
        self.assertEqual([name for name, _importance, active in self.rows() if active], ["Fleet Tracking", "SSO"])
        with self.assertRaises(ValidationError):
            self.legacy.action_unarchive()
        undo_last(self.project.env)
        self.assertTrue(self.legacy.active)

    def test_only_the_owner_members_and_administrators_have_access(self):
        other = new_test_user(self.env, "criteria_other")
        manager = new_test_user(self.env, "criteria_manager", groups="ai_sam_base.group_sam_manager")
        for record in (self.project, self.fleet):
            self.assertEqual([record.with_user(user).has_access("read") for user in (other, manager)], [False, True])
        with self.assertRaises(AccessError):
            self.env["ai.criterion"].with_user(other).create({"name": "Mine", "evaluation_id": self.project.id})
        own = self.project.with_user(other).create({"name": "Own", "criterion_ids": [Command.create({"name": "Mine"})]})
        with self.assertRaises(AccessError):
            own.criterion_ids.evaluation_id = self.project.id
        self.project.member_ids = other
        with self.assertRaisesRegex(AccessError, "Only its owner"):
            self.project.with_user(other).user_id = other
        self.fleet.with_user(other).importance = "high"
        self.assertFalse(self.project.with_user(other).has_access("unlink"))


@tagged("post_install", "-at_install")
class TestCriteriaSources(ProjectMixin, SamCase):
    def copy_from(self, project, **values):
        return project.env["ai.criteria.copy"].create({"evaluation_id": project.id, **values}).action_copy()

    def test_a_template_adds_only_what_is_not_there(self):
        self.copy_from(self.project, template_id=self.env.ref("ai_sam_base.criteria_template_logistics").id)
        names = self.project.criterion_ids.mapped("name")
        self.assertEqual((len(names), names.count("Fleet Tracking"), self.project.warnings), (7, 1, False))

    def test_no_template_clashes_with_itself_or_the_general_one(self):
        general = self.env.ref("ai_sam_base.criteria_template_general")
        for template in general.search([]):
            project = self.project.create({"name": template.name, "category": template.name})
            self.assertEqual(project.suggestion_ids[0], template.line_ids[0])
            project._add_new([line._content() for line in (template | general).line_ids])
            self.assertEqual((project.warnings, project.suggestion_ids.ids), (False, []))

    def test_copying_a_project_gives_new_ids_and_skips_the_archived(self):
        self.legacy.active = False
        project = self.project.create({"name": "Trucks"})
        self.copy_from(project, source="project", source_evaluation_id=self.project.id)
        self.assertEqual(self.rows(project), [("Fleet Tracking", "medium", True)])
        self.assertTrue(is_uuid4(project.criterion_ids.uuid))
        self.assertNotIn(self.fleet.uuid, (project | self.project.copy()).criterion_ids.mapped("uuid"))

    def test_another_users_project_cannot_be_copied(self):
        project = self.project.with_user(new_test_user(self.env, "criteria_other")).create({"name": "Mine"})
        with self.assertRaises(AccessError):
            self.copy_from(project, source="project", source_evaluation_id=self.project.id)

    def test_suggestions_follow_the_category_and_the_list(self):
        line = self.project.suggestion_ids[0]
        self.assertEqual(line.name, "Route Optimization")
        self.assertNotIn("Fleet Tracking", self.project.suggestion_ids.mapped("name"))
        line.with_context(evaluation_id=self.project.id).action_add_to_project()
        self.assertNotIn(line, self.project.suggestion_ids)
        self.project.category = "Office plants"
        self.assertEqual(self.project.suggestion_ids[0].name, "Total Cost of Ownership")

    def test_the_form_warns_before_saving(self):
        form = Form(self.project)
        with form.criterion_ids.new() as line:
            line.name = "fleet tracking"
            line.importance = "high"
        self.assertIn("ratings conflict", form.warnings)

    def test_a_copy_skips_what_is_archived_here_and_a_duplicate_has_its_own_title(self):
        duplicate = self.project.copy()
        self.assertEqual(duplicate.name, "Vans (copy)")
        duplicate.criterion_ids = [Command.create({"name": name}) for name in ("Price < 10k", "Price > 10k")]
        self.legacy.active = False
        action = self.copy_from(self.project, source="project", source_evaluation_id=duplicate.id)
        self.assertEqual(
            action["params"]["message"],
            "Criteria added: 2. Skipped 2 already there: Fleet Tracking, Legacy Support (archived).",
        )

    def test_odoos_own_import_takes_spaces_and_blanks(self):
        result = self.project.env["ai.criterion"].load(
            ["evaluation_id/.id", "name", "importance", "type"], [[str(self.project.id), " C ", " HIGH ", ""]]
        )
        self.assertEqual((result["messages"], self.rows()[-1]), ([], ("C", "high", True)))


@tagged("post_install", "-at_install", "sam_once")
class TestCriteriaTour(ProjectMixin, SamHttpCase):
    def test_create_update_archive_and_undo_by_chat(self):
        self.llm.script(
            acts(create("ERP Integration", importance="high", type="technical")),
            acts(update("Fleet Tracking", importance="high")),
            acts(delete("Legacy Support"), create("Offline Mode")),
        )
        self.start_tour(f"/odoo/sam-evaluations/{self.project.id}", "sam_criteria_chat", login="sam_user")
        names = ["Fleet Tracking", "Legacy Support", "ERP Integration", "Route Optimization"]
        self.assertEqual(self.rows(), [(name, "low" if "Legacy" in name else "high", True) for name in names])


@tagged("post_install", "-at_install", "sam_once")
class TestCriteriaOnAPhone(ProjectMixin, SamHttpCase):
    browser_size = "390x844"
    touch_enabled = True

    def test_archive_import_and_make_a_key_through_the_password_prompt(self):
        self.start_tour(f"/odoo/sam-evaluations/{self.project.id}", "sam_criteria_phone", login="sam_user")
        self.assertEqual(self.rows()[1:], [("Legacy Support", "low", False), ("SSO", "high", True)])
        self.assertRecordValues(self.user.api_key_ids, [{"name": "Portal", "scope": "sam"}])
