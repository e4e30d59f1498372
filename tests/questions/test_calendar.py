import json
from datetime import date, datetime, time, timedelta

import pytz
from dateutil.relativedelta import relativedelta

from odoo.tests import BaseCase, tagged

from ...core.chat.sql import language
from ...core.questions import repeats
from ...core.questions.moving_days import Calendar, moved

PARIS = pytz.timezone("Europe/Paris")
LATER = date(2028, 2, 10)  # a Thursday


@tagged("post_install", "-at_install", "sam_once")
class TestMovingDays(BaseCase):
    def later(self, questions, *days, asked=date(2026, 10, 14), year_starts=()):
        text, questions = json.dumps(days), [questions] if isinstance(questions, str) else questions
        moving = json.loads(json.dumps(Calendar(asked, 1, ["en_US"], year_starts).moving_in(text, questions)))
        self.assertEqual(moved(text, moving, asked), text)
        return json.loads(moved(text, moving, LATER))

    def test_a_period_named_from_today_moves(self):
        for question, days, expected in (
            ("Sales this month", ["2026-10-01", "2026-10-31"], ["2028-02-01", "2028-02-29"]),
            ("Sales this month", ["2026-10-01", "2026-10-14"], ["2028-02-01", "2028-02-10"]),
            ("Sales over 2000 this month", ["2026-10-01 00:00", "2026-11-01"], ["2028-02-01 00:00", "2028-03-01"]),
            ("Les ventes du mois dernier", ["2026-09-01", "2026-09-30"], ["2028-01-01", "2028-01-31"]),
            ("this month against last month", ["2026-09-01", "2026-10-31"], ["2028-01-01", "2028-02-29"]),
            ("VAT this quarter", ["2026-10-01", "2026-12-31"], ["2028-01-01", "2028-03-31"]),
            ("Orders of last week", ["2026-10-05", "2026-10-11"], ["2028-01-31", "2028-02-06"]),
            ("Revenue last year", ["2025-01-01", "2025-12-31"], ["2027-01-01", "2027-12-31"]),
            ("YTD revenue", ["2026-01-01", "2026-10-14"], ["2028-01-01", "2028-02-10"]),
            ("No order for 60 days", ["2026-08-15"], ["2027-12-12"]),
            ("Due within two weeks", ["2026-10-14", "2026-10-28"], ["2028-02-10", "2028-02-24"]),
            ("The last 12 months", ["2025-10-14"], ["2027-02-10"]),
            ("What is overdue?", ["2026-10-14"], ["2028-02-10"]),
            ("this month", ["BETWEEN '2026-10-01' AND '2026-11-01'"], ["BETWEEN '2028-02-01' AND '2028-03-01'"]),
            ("this month", ["WHERE strftime('%Y-%m', d) = '2026-10'"], ["WHERE strftime('%Y-%m', d) = '2028-02'"]),
            ("this year", ["WHERE strftime('%Y', d) = '2026'"], ["WHERE strftime('%Y', d) = '2028'"]),
            ("Since 1 March", ["2026-03-01", "2026-10-14"], ["2026-03-01", "2028-02-10"]),
        ):
            with self.subTest(question, days=days):
                self.assertEqual(self.later(question, *days), expected)

    def test_a_date_that_is_named_stays(self):
        for question, days in (
            ("Sales in October", ["2026-10-01", "2026-10-31"]),
            ("Umsatz im Oktober", ["2026-10-01", "2026-10-31"]),
            ("Sales in 2026", ["2026-01-01", "2026-12-31"]),
            ("Orders of 14/10", ["2026-10-14"]),
            ("Orders of 14 October", ["2026-10-14", "2026-10-15"]),
            ("this year", ["INV/2026-01-01", "2026"]),
        ):
            with self.subTest(question):
                self.assertEqual(self.later(question, *days), days)
        december = ["2026-12-01", "2026-12-31"]
        self.assertEqual(self.later("Sales in December", *december, asked=date(2026, 12, 31)), december)

    def test_on_the_last_day_of_a_year_the_words_tell_what_it_ends(self):
        days, asked = ["2026-12-01", "2026-12-31"], date(2026, 12, 31)
        self.assertEqual(self.later("this month", *days, asked=asked), ["2028-02-01", "2028-02-29"])
        self.assertEqual(self.later("the last 30 days", *days, asked=asked), ["2028-01-11", "2028-02-10"])

    def test_a_named_month_stays_on_the_days_around_its_edges(self):
        for asked in (date(2026, 12, 1), date(2026, 12, 2), date(2026, 12, 30), date(2027, 1, 1), date(2027, 1, 2)):
            for question in ("Sales in December", "Sales in December this year", "Sales of 12/2026"):
                for days in (["2026-12-01", "2026-12-31"], ["2026-12-01", "2027-01-01"]):
                    with self.subTest(question, asked=asked, days=days):
                        self.assertEqual(self.later(question, *days, asked=asked), days)

    def test_today_stays_today_on_the_edge_of_a_month(self):
        first, last = date(2026, 11, 1), date(2026, 11, 30)
        for asked, question, terms, expected in (
            (first, "What is overdue?", [["<", "2026-11-01"]], ["2028-02-10"]),
            (first, [], [["<", "2026-11-01"]], ["2028-02-10"]),
            (first, "YTD", [[">=", "2026-01-01"], ["<=", "2026-11-01"]], ["2028-01-01", "2028-02-10"]),
            (first, "this month", [[">=", "2026-11-01"], ["<=", "2026-11-01"]], ["2028-02-01", "2028-02-10"]),
            (
                last,
                "the rest of this month",
                [[">=", "2026-11-30"], ["<=", "2026-11-30"]],
                ["2028-02-10", "2028-02-29"],
            ),
            (last, "Since 1 March", [[">=", "2026-03-01"], ["<=", "2026-11-30"]], ["2026-03-01", "2028-02-10"]),
        ):
            with self.subTest(question, asked=asked):
                self.assertEqual([day for _operator, day in self.later(question, *terms, asked=asked)], expected)

    def test_a_length_needs_no_numeral_on_any_day(self):
        for asked in (date(2026, 12, 1) + timedelta(days) for days in range(100)):
            for question, length, expected in (
                ("Orders of the past week", relativedelta(weeks=-1), "2028-02-03"),
                ("Orders in the last week", relativedelta(weeks=-1), "2028-02-03"),
                ("Orders in the last month", relativedelta(months=-1), "2028-01-10"),
                ("Orders over the past year", relativedelta(years=-1), "2027-02-10"),
                ("Les commandes de la semaine écoulée", relativedelta(weeks=-1), "2028-02-03"),
                (["And by customer?", "Orders of the past month"], relativedelta(months=-1), "2028-01-10"),
                ("Due within a week", relativedelta(weeks=1), "2028-02-17"),
            ):
                with self.subTest(question, asked=asked):
                    first, last = sorted([asked, asked + length])
                    later = self.later(question, [">=", str(first)], ["<=", str(last)], asked=asked)
                    self.assertEqual([day for _operator, day in later], sorted([expected, str(LATER)]))

    def test_a_unit_that_is_grouped_by_or_a_named_day_is_no_length(self):
        days = ["date:month", "2026-09-14"]
        self.assertEqual(self.later("Since the launch, by month", *days), days)
        self.assertEqual(self.later("The week from 7 October", "2026-10-07"), ["2026-10-07"])
        self.assertEqual(self.later("The previous week", "2026-10-05", "2026-10-11"), ["2028-01-31", "2028-02-06"])

    def test_a_period_that_only_happens_to_touch_a_moving_one_stays_whole(self):
        for question, *days in (
            ("Orders in the first week of October", "2026-10-01", "2026-10-07"),
            ("Orders in the first week of this month", "2026-10-01", "2026-10-07"),
            ("The second half of last year", "2025-07-01", "2025-12-31"),
            ("Orders in week 41", "2026-10-05", "2026-10-11"),
            ("Les commandes de la semaine 42", "2026-10-12", "2026-10-18"),
            ("In the month after the fair", "2026-08-15", "2026-09-14"),
            ("The first half of the year", "2026-01-01", "2026-06-30"),
        ):
            with self.subTest(question):
                self.assertEqual(self.later(question, *days), days)

    def test_on_new_years_day_the_words_tell_what_it_starts(self):
        day = "2027-01-01"
        for question, terms, expected in (
            ("this month", [[">=", day], ["<", "2027-02-01"]], ["2028-02-01", "2028-03-01"]),
            ("this year", [[">=", day], ["<=", day]], ["2028-01-01", "2028-02-10"]),
            ("today", [[">=", day], ["<", "2027-01-02"]], ["2028-02-10", "2028-02-11"]),
            ("overdue", [["<", day]], ["2028-02-10"]),
            ("year to date", [[">=", day], ["<=", day]], ["2028-01-01", "2028-02-10"]),
            ("the current month", [[">=", day]], ["2028-02-01"]),
            ("last year", [[">=", "2026-01-01"], ["<", day]], ["2027-01-01", "2028-01-01"]),
            ("this month against this year", [[">=", day], [">=", day]], [day, day]),
        ):
            with self.subTest(question):
                later = self.later(question, *terms, asked=date.fromisoformat(day))
                self.assertEqual([day for _operator, day in later], expected)

    def test_what_only_looks_like_a_date_fixes_none(self):
        for question in ("Overdue by more than 2000", "May I see what is overdue?", "Overdue, above 1.5 tons"):
            with self.subTest(question):
                self.assertEqual(self.later(question, "2026-10-14"), ["2028-02-10"])

    def test_a_follow_up_keeps_the_latest_period(self):
        days = ["2026-09-01", "2026-09-30"]
        self.assertEqual(self.later(["The top 5", "Sales last month"], *days), ["2028-01-01", "2028-01-31"])
        self.assertEqual(self.later(["By customer", "And in September?", "Sales last month"], *days), days)

    def test_a_question_is_read_in_whatever_language_it_is_taken_for(self):
        for code in language._detectors().get_lang_list():
            with self.subTest(code):
                calendar = Calendar(date(2026, 10, 14), 1, [language._ODOO_CODES.get(code, code)])
                self.assertEqual(list(calendar.moving_in('"2026-10-04"', ["10 days"])), ["2026-10-04"])

    def test_a_fiscal_year_moves_as_one(self):
        days = self.later("Profit this year", "2026-04-01", "2026-10-14", year_starts=[date(2026, 4, 1)])
        self.assertEqual(days, ["2027-04-01", "2028-02-10"])

    def test_of_a_screens_filter_only_the_current_period_moves(self):
        self.assertEqual(self.later([], "2026-10-01", "2026-10-31"), ["2028-02-01", "2028-02-29"])
        self.assertEqual(self.later([], "2026-10-01", "2026-12-31"), ["2028-01-01", "2028-03-31"])
        self.assertEqual(self.later([], "2026-09-01", "2026-09-30"), ["2026-09-01", "2026-09-30"])
        self.assertEqual(self.later([], "2026-01-01"), ["2026-01-01"])  # a custom filter or a favourite
        in_utc = self.later([], "2026-09-30 22:00:00", "2026-10-31 22:59:59")
        self.assertEqual(in_utc, ["2028-01-31 22:00:00", "2028-02-29 22:59:59"])
        terms = [">=", "2026-09-30 22:00:00"], ["<=", "2026-10-31 22:59:59"]
        self.assertEqual([day for _operator, day in self.later([], *terms, asked=date(2026, 10, 1))], in_utc)
        both = ["2026-09-01", "2026-09-30", "2026-10-01", "2026-10-31"]
        self.assertEqual(self.later([], *both), both)  # or a gap would open between them


@tagged("post_install", "-at_install", "sam_once")
class TestRepeats(BaseCase):
    def runs(self, schedule, pattern, start, count):
        found = [datetime.fromisoformat(start)]
        for _run in range(count):
            found.append(repeats.next_run(schedule, pattern, PARIS, found[-1]))
        return [f"{moment:%m-%d %H:%M}" for moment in found[1:]]

    def test_an_hour_that_is_skipped_or_comes_twice_gives_one_run(self):
        pattern = repeats.pattern_for(1, time(2, 30))
        self.assertEqual(self.runs("daily", pattern, "2027-03-27", 3), ["03-27 01:30", "03-28 01:30", "03-29 00:30"])
        self.assertEqual(self.runs("daily", pattern, "2027-10-30", 3), ["10-30 00:30", "10-31 01:30", "11-01 01:30"])
        self.assertEqual(self.runs("daily", pattern, "2027-10-31 00:30", 1), ["11-01 01:30"])
        self.assertEqual(self.runs("hourly", pattern, "2027-10-31", 3), ["10-31 00:30", "10-31 01:30", "10-31 02:30"])

    def test_the_day_of_a_week_or_a_month_is_kept(self):
        last, monday = repeats.pattern_for(31, time(8)), repeats.pattern_for(1, time(8))
        self.assertEqual(self.runs("monthly", last, "2027-01-01", 3), ["01-31 07:00", "02-28 07:00", "03-31 06:00"])
        self.assertEqual(self.runs("weekly", monday, "2027-03-20", 2), ["03-22 07:00", "03-29 06:00"])
        self.assertEqual(self.runs("monthly", datetime(2040, 1, 5, 8), "2027-01-01", 1), ["01-05 07:00"])
