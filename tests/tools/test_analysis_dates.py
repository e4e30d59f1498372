import random
from datetime import date, datetime, timedelta

import pytz
from dateutil.relativedelta import relativedelta
from freezegun import freeze_time

from odoo import Command
from odoo.tests import tagged

from ..common import SamCase, ToolMixin
from .common import AppsCase

# In Tokyo: the last day of February, the first of March, and the morning and the night of the 31st.
CREATED = ["2026-02-28 03:00", "2026-02-28 16:00", "2026-03-31 01:00", "2026-03-31 14:30", "2025-12-01 00:00"]


@tagged("post_install", "-at_install", "sam_once")
class TestAnalysisDates(ToolMixin, SamCase):
    def setUp(self):
        super().setUp()
        self.user.tz = "Asia/Tokyo"
        currency = self.env["res.currency"].create({"name": "ZZZ", "symbol": "z"})
        rates = self.env["res.currency.rate"].create(
            [{"currency_id": currency.id, "name": f"2026-03-{27 + index}"} for index in range(len(CREATED))]
        )
        self.env.flush_all()
        for rate, created in zip(rates, CREATED, strict=True):
            self.env.cr.execute("UPDATE res_currency_rate SET create_date = %s WHERE id = %s", [created, rate.id])
        self.env.invalidate_all()
        self.table = {
            "model": "res.currency.rate",
            "domain": [["id", "in", rates.ids]],
            "fields": ["name", "create_date"],
        }

    def select(self, sql):
        sql = f"WITH x AS (SELECT create_date AS d, name AS day FROM t) {sql}"
        with freeze_time("2026-03-31 12:00"):
            result = self.tool("odoo_analyze", tables={"t": self.table}, sql=sql)
        return result.get("error") or result["rows"]

    def test_conditions(self):
        for condition, count in {
            "d BETWEEN '2020-01-01' AND '2026-03-31'": 5,
            "d BETWEEN '2026-03-31 12:00' AND '2026-03-31'": 1,
            "d NOT BETWEEN '2026-03-01' AND '2026-03-31'": 2,
            "d = '2026-03-31'": 2,
            "'2026-03-31' >= d": 5,
            "d > '2026-02-28'": 3,
            "d IN ('2026-03-31', '2026-03-01')": 3,
            "d IN (SELECT day FROM x)": 2,
            "d >= '2026-03-31T00:00:00'": 2,
            "d >= '2026-03-31T02:00:00Z'": 1,
            "d <= current_date": 5,
            "d < 'now'": 4,
            "d <= date('now')": 5,
            "d > day": 2,
            "day >= '2026-03-31 00:00:00'": 1,
            "day = DATE '2026-03-31'": 1,
            "d >= current_date - 30": 3,
            "d >= date('now', '-2 weeks')": 2,
            "d >= date('now', '-1 month', 'start of month') AND d < date('now', 'start of month')": 1,
            "d >= date('now', '-' || 1 || ' month')": 4,
            "d <= strftime('%Y-%m', 'now') || '-31'": 5,
            "strftime('%Y', d) = 2026": 4,
            "strftime('%m', d) IN (2, 3)": 4,
            "strftime('%m', d) = '3'": 3,
            "strftime('%Y-%m', d) = '2026-03'": 3,
            "substr(d, 1, 4) > 2025": 4,
            "CASE strftime('%m', d) WHEN 3 THEN 1 END": 3,
            "coalesce(d, day) = '2026-03-31'": 2,
            "d LIKE '2026-03%'": 3,
            "day - date(d) >= 27": 3,
            "julianday(d) <= julianday('2026-03-31')": 5,
            "d != ''": 5,
            "coalesce(nullif(d, d), '') < '2026-03-31' AND coalesce(d, '') <= '2026-03-31'": 5,
            "d >= date('now', 'start of quarter')": 4,
            "d >= (strftime('%Y', 'now') - 1) || '-12-01'": 5,
            "d <= printf('%s-03-31', strftime('%Y', 'now'))": 5,
        }.items():
            with self.subTest(condition):
                self.assertEqual(self.select(f"SELECT count(*) FROM x WHERE {condition}"), [[count]])

    def test_values(self):
        for value, expected in {
            "count(DISTINCT CAST(d AS DATE))": 4,
            "max(day) - min(day)": 4,
            "current_date - min(day)": 4,
            "max(d) - max(day)": round(23.5 / 24, 6),
            "max(day) + 1": "2026-04-01",
            "date(max(day), '-1 month')": "2026-02-28",
            "date(max(day), 'weekday 1', '-7 days')": "2026-03-30",
            "date(avg(julianday(day)), '+1 day')": "2026-03-30",
            "date(unixepoch(max(day)), 'unixepoch', 'localtime')": "2026-03-31",
            "max(floor((strftime('%m', d) + 2) / 3))": 4,
            "count(DISTINCT (strftime('%m', d) + 2) / 3)": 2,
            "max((CAST(strftime('%m', d) AS INTEGER) - 1) / 3 + 1)": 4,
            "min(strftime('%m', day) / 12)": 0.25,
        }.items():
            with self.subTest(value):
                self.assertEqual(self.select(f"SELECT {value} FROM x"), [[expected]])
        months = "month(m) AS (SELECT date('2026-01-01') UNION ALL SELECT m + 31 FROM month WHERE m < '2026-02-01')"
        self.assertEqual(self.select(f", {months} SELECT max(m) FROM month, x"), [["2026-02-01"]])

    def test_what_has_no_meaning_is_an_error_with_the_right_form(self):
        for value in (
            "d > 2026",
            "d <= '2026-03'",
            "d > '03/01/2026'",
            "d = '2026-02-30'",
            "d + day",
            "avg(d)",
            "CAST(d AS INTEGER)",
            "date(d, '-1 fortnight')",
            "date('yesterday')",
            "d - INTERVAL '3 days'",
            "EXTRACT(YEAR FROM d)",
            "year(d)",
            "strftime('%b', d)",
            "strftime('%Y-%m', d) = 202603",
            "strftime('%Y-%m', d) = '2026-3'",
            "strftime('%Y-%m', d) >= '2026-03-01'",
        ):
            with self.subTest(value):
                self.assertIn("strftime('%", self.select(f"SELECT {value} FROM x"))


@tagged("post_install", "-at_install", "sam_apps")
class TestToolsAgree(AppsCase):
    """One random question, put to a search's total, an aggregate and an analysis."""

    ROUNDS = 120
    ZONES = ("UTC", "America/Los_Angeles", "Asia/Kolkata", "Pacific/Auckland")
    NOWS = ("2026-01-31 23:30", "2026-02-28 11:30", "2026-03-31 00:30", "2026-03-31 23:30", "2026-05-31 12:00")

    def setUp(self):
        super().setUp()
        self.random = pick = random.Random(26)
        euro = self.env.ref("base.EUR")
        euro.active = True
        ends = [datetime(2026, month, 1) for month in range(1, 7)]
        self.moves = self.env["account.move"].create(
            [
                {
                    "move_type": pick.choice(["out_invoice"] * 4 + ["out_refund"]),
                    "partner_id": self.ref("base.res_partner_2"),
                    "currency_id": pick.choice([self.env.company.currency_id] * 6 + [euro]).id,
                    "invoice_date": pick.choice(ends).date() + timedelta(pick.randint(-2, 1)),
                    "invoice_line_ids": [Command.create({"name": "x", "price_unit": pick.randint(100, 99999) / 100})],
                }
                for _move in range(60)
            ]
        )
        self.env.flush_all()
        for move in self.moves:
            created = pick.choice(ends) + timedelta(minutes=pick.randint(-2200, 900))
            self.env.cr.execute("UPDATE account_move SET create_date = %s WHERE id = %s", [created, move.id])
        self.env.invalidate_all()

    def period(self, today):
        """Its first and last day, and each as a domain and as SQL would have it."""
        month, days = today.replace(day=1), self.random.choice([1, 7, 30])
        first, last = sorted(
            date(2026, self.random.randint(2, 6), 1) - timedelta(self.random.randint(0, 1)) for _ in "ab"
        )
        return self.random.choice(
            [
                (first, last, str(first), str(last), f"BETWEEN '{first}' AND '{last}'"),
                (last, last, str(last), str(last), f"= '{last}'"),
                (month, today, "today =1d", "today", "BETWEEN date('now', 'start of month') AND current_date"),
                (
                    today - timedelta(days),
                    today,
                    f"today -{days}d",
                    "today",
                    f"BETWEEN current_date - {days} AND date('now')",
                ),
                (
                    today - relativedelta(months=1),
                    today,
                    "today -1m",
                    "today",
                    "BETWEEN date('now', '-1 month') AND date()",
                ),
                (
                    month - relativedelta(months=1),
                    month - timedelta(1),
                    "today =1d -1m",
                    "today =1d -1d",
                    "BETWEEN date('now', '-1 month', 'start of month') AND date('now', 'start of month', '-1 day')",
                ),
            ]
        )

    def expected(self, moves, name):
        """By currency. An unsigned amount has a plain total only over documents of one direction."""
        twin = name.endswith("_signed")
        is_net = twin or len(set(moves.mapped("move_type"))) > 1
        totals = {}
        for move in moves:
            currency = move.company_currency_id if twin else move.currency_id
            sign = -1 if is_net and not twin and move.move_type == "out_refund" else 1
            totals[currency] = totals.get(currency, 0) + sign * move[name]
        return sorted(round(total, 2) for total in totals.values())

    def test_all_three_equal_the_orm_or_refuse(self):
        answered = {"search": 0, "aggregate": 0, "analysis": 0}
        for _round in range(self.ROUNDS):
            self.user.tz = zone = self.random.choice(self.ZONES)
            now = self.random.choice(self.NOWS)
            local = pytz.timezone(zone)
            first, last, start, end, test = self.period(
                pytz.utc.localize(datetime.fromisoformat(now)).astimezone(local).date()
            )
            dated = self.random.choice(["invoice_date", "create_date"])
            name = self.random.choice(["amount_total", "amount_untaxed", "amount_total_signed"])
            types = self.random.choice([["out_invoice"], ["out_invoice", "out_refund"], ["out_refund"]])

            def day_of(move, dated=dated, local=local):
                return (
                    move.invoice_date
                    if dated == "invoice_date"
                    else pytz.utc.localize(move.create_date).astimezone(local).date()
                )

            moves = self.moves.browse(m.id for m in self.moves if first <= day_of(m) <= last and m.move_type in types)
            ours = [["id", "in", self.moves.ids]]
            query = {
                "model": "account.move",
                "domain": [*ours, [dated, ">=", start], [dated, "<=", end], ["move_type", "in", types]],
            }
            apart = "" if name.endswith("_signed") or self.random.random() < 0.4 else "GROUP BY currency_id"
            chosen = f"{dated} {test} AND move_type IN ({str(types)[1:-1]})"
            sql = f"SELECT sum({name}), count(*) FROM t WHERE {chosen} {apart}"
            table = {"model": "account.move", "domain": ours, "fields": [name, dated, "move_type"]}
            with freeze_time(now):
                search = self.result("odoo_search", **query, fields=[name], limit=100)
                aggregate = self.ok("odoo_aggregate", **query, measures=[f"{name}:sum"])
                analysis = self.tool("odoo_analyze", tables={"t": table}, sql=sql)
            with self.subTest(sql=sql, zone=zone, now=now):
                self.assertEqual([search.data["total"], aggregate["total"]], [len(moves)] * 2)
                found = {
                    "search": [row[-1]["value"] for part in search.parts for row in part["totals"]],
                    "aggregate": [group[f"{name}:sum"] for group in aggregate["groups"] if group["__count"]],
                    "analysis": [total for total, count in analysis.get("rows", ()) if count],
                }
                if "error" in analysis:
                    self.assertIn("would be wrong", analysis["error"])
                else:
                    self.assertEqual(sum(count for _total, count in analysis["rows"]), len(moves))
                for way, totals in found.items():
                    if totals:
                        self.assertEqual(sorted(round(total, 2) for total in totals), self.expected(moves, name), way)
                        answered[way] += 1
        self.assertGreater(min(answered.values()), self.ROUNDS / 3, answered)
