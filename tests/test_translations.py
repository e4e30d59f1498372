import re

import polib

from odoo.fields import Domain
from odoo.tests import TransactionCase, tagged

from ..core.tools.terms import named_in
from ..dev import translations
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
