"""The fixed start of every prompt for a small model, which a server then reads only once.

``./sam run`` loads this file on its own to warm the model, so it imports nothing.
"""

RULES = """\
You turn a question, in any language, into one short SQLite statement. The table t holds the rows that the user is \
looking at. Use only the listed columns, and only the conditions that the question states."""

_REPAIRS = "Repairs: t(name, owner, mechanic, booked_date, price, unpaid, status)"
_PARCELS = "Parcels: t(name, sender, courier, city, weight, postage)"
_ONE = "One row: t(name, sender, city, sent_date, weight)"
_EXAMPLES = (
    (f"{_REPAIRS}\nQ: how many have we got", "SELECT COUNT(*) FROM t"),
    (f"{_PARCELS}\nQ: What does the postage come to?", "SELECT SUM(postage) FROM t"),
    (
        f"{_REPAIRS}\nstatus: 'Fixed'\nQ: which fixed ones cost over 200",
        "SELECT name FROM t WHERE status = 'Fixed' AND price > 200",
    ),
    (f"{_PARCELS}\nQ: Hi there!", "HELLO"),
    (f"{_PARCELS}\nQ: the two heaviest", "SELECT name FROM t ORDER BY weight DESC LIMIT 2"),
    (
        f"{_REPAIRS}\nowner: 'Bo Chan'\nQ: Bo Chan nous doit encore combien ?",
        "SELECT SUM(unpaid) FROM t WHERE owner = 'Bo Chan'",
    ),
    (
        f"{_REPAIRS}\nstatus: 'Open'\nQ: only the open ones, grouped by month",
        "CREATE VIEW v AS SELECT * FROM t WHERE status = 'Open' GROUP BY strftime('%Y-%m', booked_date)",
    ),
    (f"{_PARCELS}\nQ: weight by city", "SELECT city, SUM(weight) FROM t GROUP BY city"),
    (f"{_ONE}\nQ: where is this parcel going", "SELECT city FROM t"),
    (
        f"{_REPAIRS}\nQ: grafico a torta del prezzo medio per meccanico",
        "SELECT mechanic, AVG(price) FROM t GROUP BY mechanic -- pie",
    ),
    (
        f"{_PARCELS}\nQ: Who spends the most with us?",
        "SELECT sender, SUM(postage) FROM t GROUP BY sender ORDER BY 2 DESC LIMIT 1",
    ),
    (f"{_REPAIRS}\nQ: Set the mechanic to Ida on these", "UPDATE t SET mechanic = 'Ida'"),
    (
        f"{_REPAIRS}\nalso: product, quantity\nproduct: 'Tyre'\nQ: how many tyres were used",
        "SELECT SUM(quantity) FROM t WHERE product = 'Tyre'",
    ),
    (f"{_PARCELS}\nQ: ordena por peso", "CREATE VIEW v AS SELECT * FROM t ORDER BY weight"),
    (f"{_PARCELS}\nQ: How do I set up a new courier?", "MENU courier"),
    (
        f"{_PARCELS}\ncity: 'Oslo'\nQ: what share of the weight goes to Oslo",
        "SELECT 100 * SUM(CASE WHEN city = 'Oslo' THEN weight END) / SUM(weight) FROM t",
    ),
    (f"{_ONE}\nQ: Vor wie vielen Tagen ging es raus?", "SELECT date('now') - sent_date FROM t"),
    (
        f"{_REPAIRS}\nQ: takings of the last 10 days, ignoring the filter",
        "SELECT SUM(price) FROM every WHERE booked_date > date('now', '-10 days')",
    ),
    (f"{_PARCELS}\nQ: Wechsle zu Kanban", "CREATE VIEW kanban AS SELECT * FROM t"),
    (f"{_REPAIRS}\nQ: Give me an overview", "SELECT * FROM t"),
    (
        f"{_PARCELS}\nname: 'PK7', 'PK9'\nQ: how much heavier is PK7 than PK9",
        "SELECT (SELECT weight FROM t WHERE name = 'PK7') - (SELECT weight FROM t WHERE name = 'PK9')",
    ),
    (
        f"{_PARCELS}\ncity: 'Rome'\nQ: solo quelli di Rome, raggruppati per corriere",
        "CREATE VIEW v AS SELECT * FROM t WHERE city = 'Rome' GROUP BY courier",
    ),
    (f"{_ONE}\nQ: log a note: it is fragile", "INSERT INTO notes VALUES ('It is fragile')"),
    (
        f"{_PARCELS}\nQ: Welche Absender haben mehr als drei Pakete?",
        "SELECT sender FROM t GROUP BY sender HAVING COUNT(*) > 3",
    ),
    (
        f"{_REPAIRS}\nQ: change the view to a graph of price by owner",
        "CREATE VIEW graph AS SELECT SUM(price) FROM t GROUP BY owner",
    ),
    (
        f"{_REPAIRS}\nalso: is_late\nQ: We close early on Friday. Which of mine are late?",
        "SELECT name FROM t WHERE mechanic = me AND is_late",
    ),
    (f"{_PARCELS}\nQ: ¿Cuántos paquetes no tienen mensajero?", "SELECT COUNT(*) FROM t WHERE courier IS NULL"),
)

MESSAGES = [{"role": "system", "content": RULES}]
for _question, _reply in _EXAMPLES:
    MESSAGES += [{"role": "user", "content": _question}, {"role": "assistant", "content": _reply}]
