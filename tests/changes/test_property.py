"""Random edits, made twice from one start: in ``odoo.tests.Form``, and through a proposal."""

import random
from datetime import date, datetime, timedelta

from odoo.fields import Domain
from odoo.models import LOG_ACCESS_COLUMNS, BaseModel
from odoo.tests import Form, tagged

from ..shared_cases import user_env
from .common import AppsCase, step

SEED = 16
EDITS_A_MODEL = 5
STARTED = datetime.now().replace(microsecond=0)
# Odoo's own note of when a stage or a user last changed. Going back is a change too.
STAMPS = {"date_last_stage_update", "date_open", "date_assign", "day_open", "date_closed", "day_close", "date_end"}
# Random, read from the clock, or stale in the demo data because an app was installed after it.
UNSTABLE = (
    "id",
    "access_token",
    "qty_delivered_method",
    "working_hours_open",
    "working_days_open",
    "working_hours_close",
    "working_days_close",
    *LOG_ACCESS_COLUMNS,
)


def stored(record, lists=()):
    """Every stored value. Lines go by content, since new ones get other ids each time."""
    record.env.cr.flush()
    record.env.invalidate_all()
    return values_of(record, lists)


def values_of(record, lists=()):
    values = {}
    for name, field in record._fields.items():
        if not field.store or name in UNSTABLE or field.type in ("one2many", "binary", "properties"):
            continue
        value = record.sudo()[name]
        if isinstance(value, datetime) and STARTED <= value <= datetime.now():
            value = "now"
        values[name] = (value - record if value._name == record._name else value).ids if field.relational else value
    for name in lists:
        link = record._fields[name].inverse_name
        lines = [{**values_of(line), link: None} for line in record[name]]
        values[name] = sorted(lines, key=lambda line: repr(sorted(line.items())))
    return values


def in_order(record, name):
    return [(line.name, line.price_unit) for line in record[name].sorted("sequence, id") if line.product_id]


def unranked(values, lists):
    """To put a line back in its place, Undo may have to renumber those after it."""
    return values | {name: sorted(repr({**line, "sequence": None}) for line in values[name]) for name in lists}


class Edits:
    """Each method gives values for one model, with records for links."""

    def __init__(self, env, seed):
        self.env, self.random = env, random.Random(seed)

    def one(self, model, domain=()):
        return self.random.choice(self.env[model].search(Domain(list(domain)), order="id", limit=30))

    def some(self, values, always=()):
        names = self.random.sample(sorted(values), self.random.randint(1, 3))
        return {name: value for name, value in values.items() if name in names or name in always}

    def day(self):
        return date.today() + timedelta(days=self.random.randint(1, 90))

    def word(self):
        return f"Word {self.random.randint(1, 999)}"

    def customer(self):
        return self.one("res.partner", [("is_company", "=", True), ("company_id", "=", False)])

    def lines(self, existing, quantity):
        product = self.one("product.product", [("sale_ok", "=", True), ("type", "=", "consu")])
        figures = {quantity: self.random.randint(2, 40), "price_unit": self.random.randint(100, 9999) / 100}
        edit = {"add": [{"product_id": product, **self.some({**figures, "name": self.word()})}]}
        if len(existing) > 1:
            changed, removed = self.random.sample(list(existing), 2)
            return self.some(
                {"remove": [removed], "update": [{"id": changed, **self.some(figures | {"name": "N"})}], **edit}
            )
        return edit

    def order(self, record):
        values = {
            "partner_id": self.customer(),
            "validity_date": self.day(),
            "payment_term_id": self.one("account.payment.term"),
            "client_order_ref": self.word(),
            "order_line": self.lines(record.order_line, "product_uom_qty"),
        }
        return self.some(values, ["order_line"] if record else ["partner_id", "order_line"])

    def invoice(self, record):
        values = {
            "partner_id": self.customer(),
            "invoice_date": self.day(),
            "invoice_payment_term_id": self.one("account.payment.term"),
            "ref": self.word(),
            "invoice_line_ids": self.lines(record.invoice_line_ids, "quantity"),
        }
        return self.some(values, ["invoice_line_ids"] if record else ["partner_id", "invoice_line_ids"])

    def lead(self, record):
        values = {
            "name": self.word(),
            "partner_id": self.customer(),
            "expected_revenue": self.random.randint(1, 90000),
            "date_deadline": self.day(),
            "priority": self.random.choice("0123"),
            "user_id": self.one("res.users", [("share", "=", False)]),
            "tag_ids": {"add": [self.one("crm.tag")], "remove": list(record.tag_ids[:1])},
            "stage_id": self.one("crm.stage", [("team_ids", "=", False), ("is_won", "=", False)]),
        }
        values["tag_ids"]["remove"] = [tag for tag in values["tag_ids"]["remove"] if [tag] != values["tag_ids"]["add"]]
        return self.some(values, ["name"])

    def task(self, record):
        project = record.project_id or self.env.ref("project.project_project_1")
        values = {
            "name": self.word(),
            "project_id": project,
            "stage_id": self.random.choice(project.type_ids),
            "date_deadline": datetime.combine(self.day(), datetime.min.time()) + timedelta(hours=9),
            "user_ids": {"add": [self.one("res.users", [("share", "=", False)])]},
            "tag_ids": {"add": [self.one("project.tags")]},
        }
        return self.some(values, ["name", "project_id"])

    def contact(self, record):
        values = {
            "name": self.word(),
            "city": self.word(),
            "country_id": self.one("res.country"),
            "phone": f"+32 470 12 34 {self.random.randint(10, 99)}",
            "website": "https://example.com/a",
            "category_id": {"add": [self.one("res.partner.category")]},
        }
        return self.some(values, ["name", "country_id"])


def as_json(value):
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, datetime):
        return f"{value.isoformat()}Z"
    if isinstance(value, BaseModel):
        return value.id
    return str(value) if isinstance(value, date) else value


def type_into(form, values):
    for name, value in sorted(values.items(), key=lambda item: isinstance(item[1], dict)):
        if not isinstance(value, dict):
            current = form[name]
            # A person who leaves a value as it is sets off no onchange.
            if current != value or not form._record:
                form[name] = str(value) if isinstance(value, date) else value
        elif form._view["fields"][name]["type"] == "many2many":
            for record in value.get("remove", ()):
                form[name].remove(id=record.id)
            for record in value.get("add", ()):
                form[name].add(record)
        else:
            type_lines(form, name, value)


def type_lines(form, name, edit):
    for line in edit.get("remove", ()):
        form[name].remove(form[name].ids.index(line.id))
    for values in edit.get("update", ()):
        with form[name].edit(form[name].ids.index(values["id"].id)) as line:
            type_into(line, {key: value for key, value in values.items() if key != "id"})
    for values in edit.get("add", ()):
        last = max((line.get("sequence", 0) for line in form[name]._records), default=0)
        with form[name].new() as line:
            # The web client puts a new line last, which Form does not.
            if "sequence" in line._values:
                line._values["sequence"] = max(last, line._values["sequence"])
            type_into(line, values)


@tagged("post_install", "-at_install", "sam_apps")
class TestChangeProperty(AppsCase):
    def test_orders(self):
        domain = [("state", "=", "draft"), ("order_line", "!=", False)]
        self.compare("sale.order", domain, Edits.order, ["order_line"], numbered={"name"})

    def test_invoices(self):
        posted = self.env["account.move"].search([("move_type", "=", "out_invoice"), ("state", "=", "posted")], limit=4)
        domain = [("id", "in", posted.filtered(lambda move: move.company_id == self.env.company).copy().ids)]
        self.compare("account.move", domain, Edits.invoice, ["line_ids"], {"move_type": "out_invoice"})

    def test_leads(self):
        domain = [("type", "=", "opportunity"), ("won_status", "=", "pending")]
        self.compare("crm.lead", domain, Edits.lead, kind={"type": "opportunity"})

    def test_tasks(self):
        self.compare("project.task", [("project_id.type_ids", "!=", False)], Edits.task)

    def test_contacts(self):
        self.compare("res.partner", [("is_company", "=", True), ("user_ids", "=", False)], Edits.contact)

    def compare(self, model, domain, make, lists=(), kind=None, numbered=()):
        env = user_env(self.env, "admin")
        edits = Edits(env, f"{SEED}{model}")
        for number in range(EDITS_A_MODEL):
            record = edits.one(model, domain) if number % 4 else env[model]
            values = make(edits, record)
            with self.subTest(record=record, values=values), env.cr.savepoint() as start:
                defaults = {} if record else {f"default_{name}": value for name, value in (kind or {}).items()}
                with Form(record.with_context(**defaults)) as form:
                    type_into(form, values)
                expected = stored(form.record, lists)
                start.rollback()
                self.check(record, as_json(values if record else (kind or {}) | values), lists, expected, numbered)
                start.rollback()

    def check(self, record, values, lists, expected, numbered):
        before = record and stored(record, lists)
        order = {name: in_order(record, name) for name in lists}
        proposal = self.propose(step("update", record, values) if record else step("create", record._name, values))
        preview = self.item(proposal)
        self.assertEqual(record and stored(record, lists), before)

        proposal.apply()
        changed = record or self.created(proposal).with_env(record.env)
        self.assert_same(stored(changed, lists), expected, () if record else numbered)
        self.assert_shown(changed, preview, values, before)

        remarks = proposal.undo()["items"][0]["result"]["kept"]
        if record:
            self.assert_same(unranked(stored(record, lists), lists), unranked(before, lists), STAMPS)
            self.assertEqual({name: in_order(record, name) for name in lists}, order)
        else:
            self.assertFalse(changed.exists())
        self.assertEqual(remarks, [])

    def assert_same(self, actual, expected, ignored):
        differing = {name for name in expected if actual[name] != expected[name]} - set(ignored)
        self.maxDiff = None
        self.assertEqual({name: actual[name] for name in differing}, {name: expected[name] for name in differing})

    def assert_shown(self, record, preview, values, before):
        """Each new value on the card is the stored one, and no visible field changed without a row."""
        for row in preview["rows"]:
            self.assert_row(record, row)
        for shown in preview["lines"]:
            if shown["kind"] != "remove":
                lines = record[shown["field"]]
                self.assertTrue(any(all(shows(line, row) for row in shown["rows"]) for line in lines), shown)
        if not before:
            return
        form, now = Form(record), stored(record)
        visible = [name for name in form._view["fields"] if name in now and not form._get_modifier(name, "invisible")]
        moved = {name for name in (*visible, "amount_total") if name in now and now[name] != before[name]}
        # A draft invoice's amount due is its total.
        self.assertLessEqual(moved - STAMPS - {"amount_residual"}, {row["field"] for row in preview["rows"]})

    def assert_row(self, record, row):
        self.assertTrue(shows(record, row), (row, record[row["field"]]))


def shows(record, row):
    field, value, text = record._fields[row["field"]], record[row["field"]], row["new"]
    if field.type in ("float", "monetary"):
        figure = float("".join(char for char in text if char in "-.0123456789"))
        return abs(figure - value) < 0.0051 or (text.endswith("%") and abs(figure / 100 - value) < 0.0051)
    if field.relational:
        return sorted(text.split(", ")) == sorted(", ".join(value.mapped("display_name")).split(", "))
    if field.type in ("date", "datetime"):
        return (not value and not text) or (str(value.year) in text and str(value.day) in text)
    if field.type == "selection":
        return text == dict(field._description_selection(record.env)).get(value, "")
    if field.type == "boolean":
        return text == ("Yes" if value else "No")
    return field.type == "html" or str(value or "").startswith(text.removesuffix("…")) and bool(text) == bool(value)
