import re

import polib

from odoo.fields import Domain
from odoo.tests import TransactionCase, tagged

from ..core.location.screen import Screen
from ..core.tools.terms import named_in
from ..dev import translations
from ..models.chat.sql.shortcuts import Shortcuts
from ..models.location.records.access import Access
from ..models.tools.query.sources import Wording
from .languages import LANGUAGES, activate, catalogue

# A placeholder, a tag without its translatable title, an entity, or Markdown.
MARKUP = re.compile(r"%\(\w+\)s|%s|</?\w+(?: (?!title)[\w-]+=\"[^\"]*\")*|&\w+;|\*\*|`")


@tagged("post_install", "-at_install", "sam_once")
class TestTranslations(TransactionCase):
    def test_the_template_has_todays_terms(self):
        shipped, current = (
            {entry.msgid for entry in polib.pofile(text)}
            for text in (translations.TEMPLATE.read_text(encoding="utf-8"), translations.export(self.env))
        )
        self.assertIn("Summarise these", current)
        self.assertEqual(shipped, current, "docs/development.md says how to renew the template")

    def test_each_translation_has_the_placeholders_and_markup_of_its_source(self):
        for lang in LANGUAGES:
            for source, text in catalogue(lang).items():
                self.assertCountEqual(MARKUP.findall(text), MARKUP.findall(source), f"{lang}: {text}")
                self.assertEqual(text.count("%"), source.count("%"), f"{lang}: {text}")


@tagged("post_install", "-at_install", "sam_once")
class TestLanguages(TransactionCase):
    """Each language is activated after SAM was installed."""

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        activate(cls.env, LANGUAGES)

    def test_a_question_finds_the_shipped_terms(self):
        questions = {
            "fr_FR": {
                "Quel est notre chiffre d'affaires ?": "revenue",
                "le Chiffre d’affaires par mois": "revenue",
                "les factures échues": "overdue",
                "les tâches ouvertes": "open",
                "our turnover": "revenue",
            },
            "de_DE": {"Umsätze pro Monat": "revenue", "die überfälligen Rechnungen": "overdue", "die offenen": "open"},
            "es_ES": {"los ingresos": "revenue", "facturas vencidas": "overdue", "tareas abiertas": "open"},
        }
        for lang, cases in questions.items():
            terms = self.env["ai.sam.term"].with_context(lang=lang)
            for question, name in cases.items():
                found = terms.browse(one.id for one in named_in(question, terms._meanings()))
                self.assertEqual(set(found.with_context(lang="en_US").mapped("name")), {name}, question)

    def test_a_pinned_term_works_for_a_colleague_with_another_language(self):
        values = {"name": "companies", "model_name": "res.partner", "domain": "[('is_company', '=', True)]"}
        self.env["ai.sam.term"].create(values | {"user_id": False}).with_context(lang="fr_FR").name = "sociétés"
        arguments = {"model": "res.partner", "terms": ["sociétés"]}
        question = self.env["ai.sam.question"].create(
            {"name": "Sociétés", "tool": "odoo_search", "arguments": arguments, "user_id": False}
        )
        source = question.with_user(self.env.ref("base.user_admin")).with_context(lang="de_DE").run()[-1]
        self.assertIn("„companies“", source["label"])

    def test_a_schedule_names_its_weekday(self):
        values = {"schedule": "weekly", "pattern": "2024-01-03 08:00:00"}
        for lang, words in zip(LANGUAGES, ["Chaque mercredi à", "Jeden Mittwoch um", "Cada miércoles a"], strict=True):
            self.assertIn(words, self.env["ai.sam.question"].with_context(lang=lang).new(values)._when())

    def test_a_domain_keeps_its_translations_through_an_upgrade(self):
        domain = self.env.ref("ai_sam_base.domain_sales")
        domain.with_context(install_module="ai_sam_base")._load_records_write(domain.shipped)
        spec = domain.with_context(lang="de_DE")._spec()
        self.assertEqual((spec.name, spec.starters[0]), ("Verkauf", "Wer sind hier die größten Kunden?"))
        self.assertLessEqual({"Angebote", "quotations"}, set(spec.menu_words))

    def test_a_filter_is_worded_with_the_languages_quotes_dates_and_numbers(self):
        access = Access(self.env(context={"lang": "de_DE", "tz": "Europe/Berlin"}))
        wording = Wording(access, access.require("res.partner"))
        cases = [
            ("name", "not in", ["A", "B"], "ist nicht „A“ oder „B“"),
            ("create_date", ">=", "2020-03-01 23:30:00", "ab 02.03.2020 00:30"),
            ("partner_latitude", ">", 1.25, "> 1,25"),
        ]
        for field, operator, value, words in cases:
            label = wording.model.fields[field].label
            self.assertEqual(wording.domain(Domain(field, operator, value)), f"{label} {words}")


@tagged("post_install", "-at_install", "sam_apps", "sam_once")
class TestReportPhrases(TransactionCase):
    def test_a_question_reaches_the_report_that_it_names_and_no_other(self):
        activate(self.env, LANGUAGES)
        questions = {
            "fr_FR": {
                "Qu'est-ce qui m'attend aujourd'hui ?": "today",
                "Que dois-je faire aujourd’hui ?": "today",
                "Qu'est-ce qui demande mon attention aujourd'hui ?": "today",
                "Quel est notre bénéfice ?": "profit_and_loss",
                "Liste des bénéficiaires": None,
            },
            "de_DE": {
                "Was steht heute an?": "today",
                "Was muss ich heute tun?": "today",
                "Was braucht heute meine Aufmerksamkeit?": "today",
                "Zeige die Lieferantenverbindlichkeiten": "aged_payable",
                "Zeige alle Lieferanten": None,
                "Zeige die Bestandskunden": None,
                "Wie hoch ist das Nettogewicht?": None,
                "Wie hoch ist der Steuerbetrag?": None,
            },
            "es_ES": {
                "¿Qué me espera hoy?": "today",
                "¿Qué tengo que hacer hoy?": "today",
                "¿Qué requiere mi atención hoy?": "today",
                "Muestra los beneficiarios": None,
            },
        }
        for lang, cases in questions.items():
            access = Access(self.env(user=self.env.ref("base.user_admin"), context={"lang": lang}))
            for question, report in cases.items():
                with self.subTest(question):
                    sure = Shortcuts(access, Screen(), question, ("odoo_report",)).known().sure
                    self.assertEqual(sure and sure["arguments"]["report"], report)
