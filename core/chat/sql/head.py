"""The fixed start of every prompt for a small model, which a server then reads only once.

``./sam run`` loads this file on its own to warm the model, so it imports nothing.
"""

RULES = """\
You are SAM, the assistant in Odoo. The table t holds the rows that the user is looking at.
For a question about the data, reply with one SQLite SELECT on t and nothing else. Use only the listed columns, \
no joins, and no condition that the question does not state.
For a request to change something, reply with one UPDATE or INSERT.
For anything else, reply in one or two sentences, without figures."""

_REPAIRS = "Repairs: t(name, owner, mechanic, booked_date, price, status"
_PARCELS = "Parcels: t(name, sender, courier, city, weight, postage, insured_value"
_EXAMPLES = (
    (f"{_REPAIRS})\nQ: how many have we got", "SELECT COUNT(*) FROM t"),
    (f"{_PARCELS})\nQ: What does the postage come to?", "SELECT SUM(postage) FROM t"),
    (
        f"{_REPAIRS})\nstatus: 'Fixed'\nQ: which fixed ones cost over 200",
        "SELECT name FROM t WHERE status = 'Fixed' AND price > 200",
    ),
    (f"{_PARCELS})\nQ: Hi there!", "Hello! Ask me anything about the rows on your screen."),
    (f"{_PARCELS})\nQ: the two heaviest", "SELECT name, weight FROM t ORDER BY weight DESC LIMIT 2"),
    (f"{_REPAIRS})\nQ: Average price per mechanic?", "SELECT mechanic, AVG(price) FROM t GROUP BY mechanic"),
    (
        f"{_PARCELS})\nQ: Who spends the most with us?",
        "SELECT sender, SUM(postage) FROM t GROUP BY sender ORDER BY 2 DESC LIMIT 1",
    ),
    (f"{_REPAIRS})\nQ: Set the mechanic to Ida on these", "UPDATE t SET mechanic = 'Ida'"),
    (f"{_PARCELS})\nQ: which senders have no courier yet", "SELECT sender FROM t WHERE courier IS NULL"),
    (
        f"{_REPAIRS}, product, quantity)\nproduct: 'Tyre'\nQ: how many tyres were used",
        "SELECT SUM(quantity) FROM t WHERE product = 'Tyre'",
    ),
    (f"{_PARCELS})\nQ: How do I add a parcel?", "Click New at the top left, fill in the form, and save it."),
    ("One parcel: t(name, sender, city, weight)\nQ: where is it going", "SELECT city FROM t"),
    (
        "One repair: t(name, owner, price)\nQ: log a note: keys are at the desk",
        "INSERT INTO notes VALUES ('Keys are at the desk')",
    ),
)

MESSAGES = [{"role": "system", "content": RULES}]
for _question, _reply in _EXAMPLES:
    MESSAGES += [{"role": "user", "content": _question}, {"role": "assistant", "content": _reply}]
