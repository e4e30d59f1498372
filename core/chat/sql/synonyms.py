"""Everyday words for Odoo's terms. They only add to what the model is offered, in English or through a translation."""

SYNONYMS = {
    "Untaxed Amount": "before tax, without tax, excl tax, excluding tax, ex vat, tax excluded, net",
    "Total": "with tax, after tax, incl tax, including tax, tax included, gross",
    "Amount Due": "owe, owes, owed, owing, outstanding, left to pay, still due",
    "Wage": "salary, earn, best paid, lowest paid",
    "On Hand": "in stock, stock",
    "Customer": "client",
    "Vendor": "supplier",
    "Salesperson": "salespeople, rep",
    "Manager": "boss, reports to, managed by",
    "Assignees": "assigned",
    "Expiration": "valid, validity, expire",
    "Won": "win",
    "Lost": "lose",
    "Late": "overdue",
    "Overdue": "late",
    "Quotation": "quote",
    "This Month": "mtd, month to date",
    "This Year": "ytd, year to date",
}
# What people call a set of states: the field, and the keys that Odoo's apps give them.
STATES = {
    "Confirmed": ("state", ("sale", "purchase", "posted")),
    "Quotation": ("state", ("draft", "sent", "to approve")),
    "Unpaid": ("payment_state", ("not_paid", "partial")),
}
DEADLINES = ("date_deadline", "invoice_date_due", "date_maturity", "validity_date")  # by which a row is late
