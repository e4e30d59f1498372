"""The demo company at a real one's size, by copies in SQL. Copy ``n`` of a row has the id ``n * STEP + id``."""

from typing import Any

from odoo.tools import SQL

STEP = 1000  # above every id of the demo data
ITEMS, ORDERS, ORDER_LINES, CONTACTS, PRODUCTS = 300_000, 200_000, 430_000, 50_000, 20_000
DAYS = 730  # over which the copies are spread
MOVES_A_PRODUCT = 5


def grow(env: Any) -> None:
    _pay_some(env)
    env.flush_all()
    env.cr.execute("SET LOCAL session_replication_role = replica")  # copies need no check of their foreign keys
    customer = env.ref("base.res_partner_2").id
    own = {"name": "name || ' ' || n", "complete_name": "name || ' ' || n", "commercial_partner_id": _copied("id")}
    _copy(env, "res_partner", f"id = {customer}", CONTACTS, own)
    _grow_books(env, lambda row: f"(1 + (n * 37 + {row}) % {CONTACTS}) * {STEP} + {customer}")
    partner = {"partner_id": f"(1 + (n * 37 + id) % {CONTACTS}) * {STEP} + {customer}", "name": "name || '/' || n"}
    _copy(env, "sale_order", "TRUE", ORDERS, partner)
    _copy(env, "sale_order_line", "TRUE", ORDER_LINES, {"order_id": _copied("order_id")})
    _grow_stock(env)
    env.cr.commit()
    env.cr.execute("ANALYZE")
    env.cr.commit()
    env.invalidate_all()


def _pay_some(env: Any) -> None:
    """Two in three invoices, some of them in part, so that ageing has matches to take back."""
    domain = [("state", "=", "posted"), ("amount_residual", ">", 0), ("company_id", "=", env.company.id)]
    for number, move in enumerate(env["account.move"].search([*domain, ("move_type", "!=", "entry")])):
        if number % 3:
            wizard = env["account.payment.register"].with_context(active_model=move._name, active_ids=move.ids)
            wizard.create({"amount": move.amount_residual / (number % 3)}).action_create_payments()


def _grow_books(env: Any, partner_of: Any) -> None:
    posted = f"parent_state = 'posted' AND company_id = {env.company.id}"
    [(size,)] = env.execute_query(SQL(f"SELECT count(*) FROM account_move_line WHERE {posted}"))
    times = -(-ITEMS // size)

    def earlier(*names: str) -> dict[str, str]:
        return {name: f"{name} - n % {DAYS}" for name in names}

    moves = {"name": "name || '/' || n", "partner_id": partner_of("id"), **earlier("date")}
    _copy(env, "account_move", posted.removeprefix("parent_"), None, moves, times)
    items = {"move_id": _copied("move_id"), **earlier("date", "date_maturity")}
    _copy(env, "account_move_line", posted, None, items | {"partner_id": partner_of("coalesce(partner_id, 0)")}, times)
    matches = {name: _copied(name) for name in ("debit_move_id", "credit_move_id")} | earlier("max_date")
    _copy(env, "account_partial_reconcile", f"company_id = {env.company.id}", None, matches, times)
    taxed = f"account_move_line_id IN (SELECT id FROM account_move_line WHERE id < {STEP} AND {posted})"
    taxes = {"account_move_line_id": _copied("account_move_line_id")}
    _copy(env, "account_move_line_account_tax_rel", taxed, None, taxes, times)


def _grow_stock(env: Any) -> None:
    inside = [("location_id.usage", "=", "internal"), ("company_id", "=", env.company.id), ("quantity", ">", 0)]
    quant = env["stock.quant"].search([*inside, ("product_id.tracking", "=", "none")], limit=1)
    product = quant.product_id
    move = env["stock.move.line"].search([("product_id", "=", product.id), ("state", "=", "done")], limit=1)
    _copy(env, "product_template", f"id = {product.product_tmpl_id.id}", PRODUCTS, {})
    variants = {"product_tmpl_id": _copied("product_tmpl_id"), "default_code": "'P' || n"}
    _copy(env, "product_product", f"id = {product.id}", PRODUCTS, variants)
    _copy(
        env, "stock_quant", f"id = {quant.id}", PRODUCTS, {"product_id": _copied("product_id"), "quantity": "n % 997"}
    )
    moves = {
        "product_id": f"(1 + n % {PRODUCTS}) * {STEP} + product_id",
        "date": f"date - n % {DAYS} * interval '1 day'",
    }
    _copy(env, "stock_move_line", f"id = {move.id}", PRODUCTS * MOVES_A_PRODUCT, moves)


def _copied(column: str) -> str:
    return f"n * {STEP} + {column}"


def _copy(env: Any, table: str, where: str, rows: int | None, changed: dict[str, str], times: int = 0) -> None:
    """``rows`` copies in all, or each row so many ``times``. ``changed`` has SQL for the columns that differ."""
    env.cr.execute("SELECT column_name FROM information_schema.columns WHERE table_name = %s", [table])
    names = [name for (name,) in env.cr.fetchall()]
    values = [({"id": _copied("id")} | changed).get(name, f'"{name}"') for name in names]
    columns = ", ".join(f'"{name}"' for name in names)
    # pylint: disable=sql-injection
    env.cr.execute(f"SELECT count(*) FROM {table} WHERE {where}")
    times = times or -(-(rows or 0) // env.cr.fetchone()[0])
    env.cr.execute(
        f"""WITH originals AS MATERIALIZED (SELECT * FROM {table} WHERE {where})
            INSERT INTO {table} ({columns}) SELECT {", ".join(values)} FROM generate_series(1, {times}) n, originals
            ORDER BY n LIMIT {rows or "ALL"}"""
    )
