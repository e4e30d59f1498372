import polib

from odoo.tools import file_path

LANGUAGES = ("fr_FR", "de_DE", "es_ES")


def catalogue(lang, module="ai_sam_base"):
    """From each English message that has a translation to that translation."""
    entries = polib.pofile(file_path(f"{module}/i18n/{lang[:2]}.po")).translated_entries()
    return {entry.msgid: entry.msgstr for entry in entries}


def activate(env, languages, apps=()):
    """Loads only what a test reads, since all of Odoo's translations take long."""
    for lang in languages:
        env["res.lang"]._activate_lang(lang)
    env["ir.module.module"]._load_module_terms(["ai_sam_base", *apps], list(languages))
