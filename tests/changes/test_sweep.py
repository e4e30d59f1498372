"""Each model with a menu: a new record and each button, once through a proposal and once in ``odoo.tests.Form``.

Both start from the same rows and sequences, and every business table is compared afterwards.
"""

import logging
from collections import Counter
from datetime import date, datetime, timedelta

from odoo.exceptions import RedirectWarning, UserError
from odoo.tests import Form, tagged
from odoo.tools import mute_logger
from odoo.tools.safe_eval import safe_eval

from ...models.changes.editing import form as memory
from ...models.changes.editing.view import View
from ..shared_cases import user_env
from .common import AppsCase, step
from .test_property import as_json, type_into
from .trials import TrialMixin, differences

_logger = logging.getLogger(__name__)

STATES_A_MODEL = 4
SAME, CORRECTED = "stored the same", "stored the same, after a corrected card"
LEFT, REFUSED = "the same up to a dialog that is left to the user", "refused beforehand"
BOTH_FAIL, NO_REFERENCE = "refused by Odoo on both ways", "not possible in Form"


@tagged("post_install", "-at_install", "-standard", "sweep")
class TestSweep(TrialMixin, AppsCase):
    @mute_logger("odoo.sql_db", "odoo.tests.form.onchange")
    def test_both_store_the_same_or_sam_refuses(self):
        self.admin, self.counts = user_env(self.env, "admin"), Counter()
        self.env.company.external_report_layout_id = self.env.ref("web.external_layout_standard")
        actions = self.actions()
        for model, action in actions.items():
            with self.subTest(model), self.env.cr.savepoint() as start:
                self.sweep(model, action)
                start.rollback()
        lines = [f"{kind}: {count} {verdict}" for (kind, verdict), count in sorted(self.counts.items())]
        _logger.warning("Swept %s models.\n%s", len(actions), "\n".join(lines))

    def actions(self):
        menus = self.admin["ir.ui.menu"].load_menus(False).values()
        ids = [menu["action_id"] for menu in menus if menu.get("action_model") == "ir.actions.act_window"]
        actions = {}
        for action in self.env["ir.actions.act_window"].browse(ids):
            records = self.admin[action.res_model]
            if records._auto and not records._transient and records.has_access("read"):
                actions.setdefault(action.res_model, action)
        return actions

    def sweep(self, model, action):
        screen = {"url": f"/odoo/action-{action.id}"}
        located = self.admin["ai.location.resolver"]._locate(screen)
        blank, view_id = self.admin[model].with_context(**located.view_context), located.view_id("form") or None
        records, values = self.admin[model], self.values_for(blank, view_id)

        def create(_stops=False):
            with Form(blank, view_id) as form:
                type_into(form, values)
                # As a person does with a value that a later one has overwritten.
                texts = {name: value for name, value in values.items() if isinstance(value, str)}
                type_into(form, {name: text for name, text in texts.items() if form[name] != text})
            return form.record

        if self.compare("New records", step("create", model, as_json(values)), create, screen) in (SAME, CORRECTED):
            records = create().with_env(self.admin)
        for record in records | self.one_of_each_state(model):
            form = memory.Form(View.form(self.admin, model), record)
            for button in {button.name: button for button in reversed(form.visible_buttons())}.values():
                context = form.evaluate(button.context) or {}
                self.compare("Buttons", step("button", record, name=button.name), self.presser(record, button, context))

    def one_of_each_state(self, model):
        records = self.admin[model].search([], limit=200)
        states = records.grouped("state").values() if "state" in records._fields else [records]
        return records.browse([alike[0].id for alike in states if alike][:STATES_A_MODEL])

    def values_for(self, blank, view_id):
        """What the form requires, and one line where it has a list of products."""
        values = {}
        try:
            form = memory.Form(View.form(blank.env, blank._name, view_id), blank).start()
            self.require(form, values)
            for name, view in form.view.lines.items():
                if "product_id" in view.fields and form.input_node(name) and view.arch.allows("create"):
                    line, typed = form.open_line(name), {}
                    self.require(line, typed, also="product_id")
                    values[name] = {"add": [typed]}
                    break
        except UserError:
            return values
        texts = [name for name in form.view.stored_names if form.view.fields[name]["type"] in ("char", "text")]
        return values or dict.fromkeys([name for name in texts if form.input_node(name)][:1], "Sweep")

    def require(self, form, values, also=None):
        for name in sorted(form.view.fields, key=lambda name: name != also):
            if name in form.changes and (form.is_missing(name) or name == also) and form.input_node(name):
                field = form.record._fields[name]
                if field.type == "many2one":
                    choices = self.admin[field.comodel_name].with_context(form.context_of(name))
                    value = choices.search(form.domain_of(name, form.input_node(name)), limit=1, order="id")
                elif field.type == "selection":
                    value = field.get_values(self.admin)[0]
                else:
                    day = date.today() + timedelta(days=35 - date.today().weekday())
                    value = {"date": day, "datetime": datetime.combine(day, datetime.min.time())}.get(
                        field.type, "Sweep"
                    )
                if value:
                    values[name] = value
                    form.set(name, value.id if field.type == "many2one" else memory.as_client_holds(value))

    def presser(self, record, button, context):
        def press(stops):
            """``stops``: after how many dialogs the proposal left the rest to the user."""
            active = {"active_model": record._name, "active_id": record.id, "active_ids": record.ids}
            if button.type == "object":
                action = getattr(record.with_context(**context), button.name)()
            else:
                found = self.env["ir.actions.actions"].browse(int(button.name))
                stored = self.admin[found.type].browse(found.id).with_context(**active, **context)
                action = stored.run() if found.type == "ir.actions.server" else stored._get_action_dict()
            for label in stops or ():
                own = action.get("context") or {}
                known = {**self.admin.context, "uid": self.admin.uid, **active, **context}
                own = safe_eval(own, {**known, "context": known}) if isinstance(own, str) else own
                views = [view for view in action.get("views") or [(action.get("view_id"), "form")] if view[1] == "form"]
                dialog = Form.from_action(self.admin, {**action, "views": views, "context": known | own})
                wizard = dialog.save().with_context(known | own)
                [node, *_twins] = dialog._view["tree"].xpath(
                    "//footer//button[@string=$s or normalize-space()=$s]", s=label
                )
                action = getattr(wizard.with_context(**safe_eval(node.get("context", "{}"))), node.get("name"))()

        return press

    def compare(self, kind, one_step, by_hand, screen=None):
        with self.trial() as ours:
            verdict, answers = self.by_proposal(one_step, screen)
        if verdict != REFUSED:
            theirs, again = [self.by_form(by_hand, answers) for _attempt in range(2)]
            if isinstance(theirs, Exception):
                is_odoos = isinstance(theirs, UserError | RedirectWarning) or "psycopg" in str(type(theirs))
                if verdict != BOTH_FAIL:
                    _logger.info("Only Form fails on %s: %r", one_step, theirs)
                    verdict = "DIFFERENT" if is_odoos else NO_REFERENCE
            elif verdict == BOTH_FAIL or (differing := differences(ours, theirs) - differences(theirs, again)):
                shown = verdict == BOTH_FAIL or {key: (ours.get(key), theirs.get(key)) for key in sorted(differing)[:6]}
                _logger.info("%s differs: %s %s", one_step, shown, self.error_of_apply)
                verdict = "DIFFERENT"
        self.counts[kind, verdict] += 1
        with self.subTest(one_step):
            self.assertNotEqual(verdict, "DIFFERENT")
        return verdict

    def by_proposal(self, one_step, screen):
        """The verdict if nothing differs, and the buttons that answered its dialogs."""
        result, self.error_of_apply = self.tool("odoo_change", None, screen, steps=[one_step]), None
        if "error" in result:
            self.assertNotIn("internal error", result["error"])
            _logger.info("Refused %s: %s", one_step, result["error"])
            return REFUSED, []
        proposal = self.admin["ai.proposal"].browse(result["proposal"])
        foreseen = [deed["dialog"]["button"] for deed in self.item(proposal)["deeds"] if deed.get("dialog")]
        card, verdict = proposal.click("apply"), SAME
        if card["corrections"]:
            _logger.info("Corrected %s: %s", one_step, card["corrections"])
            proposal, verdict = proposal._latest(), CORRECTED
            self.rewind_sequences(kept="ai_|bus_")
            card = proposal.click("apply")
        while card["state"] == "waiting" and not card["error"] and card["questions"][-1]["card"]["button"]:
            card = proposal.click("continue_dialog", key=card["questions"][-1]["key"])
        answers = [one["answer"] or one["card"]["button"] for one in card["questions"]] or foreseen
        if card["error"] or card["state"] == "proposed":
            self.error_of_apply, verdict = card["error"] or card["corrections"], BOTH_FAIL
        return LEFT if verdict != BOTH_FAIL and card["state"] == "waiting" else verdict, list(filter(None, answers))

    def by_form(self, by_hand, answers):
        try:
            with self.trial() as cells:
                by_hand(answers)
        except Exception as error:  # noqa: BLE001
            return error
        return cells
