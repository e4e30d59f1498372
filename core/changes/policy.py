"""What SAM never changes, whoever asks."""

from fnmatch import fnmatchcase

PROTECTED_MODELS = (
    # Users and rights
    *("res.users*", "res.groups*", "res.role", "auth*", "portal.*", "change.password.*"),
    # Settings
    *("res.config*", "res.company*", "res.lang", "res.currency*", "decimal.precision", "*.config", "digest.*"),
    # Where money goes
    *("res.partner.bank", "res.bank", "account.setup.bank.*", "payment.provider", "payment.method", "payment.token"),
    # Technical models. Templates and aliases hold code, and messages and channels send mail.
    *("ir.*", "base.*", "base_*", "bus.*", "web.*", "web_*", "report.*", "iap.*", "fetchmail.*", "properties.*"),
    *("mail.*", "discuss.*", "sms.*", "snailmail.*", "privacy.*", "website", "website.page", "theme.*"),
)
# A record may name one of these, as its salesperson for example, though SAM cannot change them.
LINKABLE_MODELS = ("res.users", "res.company", "res.currency", "res.lang", "mail.activity.*", "payment.method")
# Nobody has seen the text and the recipients of these dialogs, so they are left to the user.
SENDING_WIZARDS = ("*.send", "*.send.*", "*compose*", "*.invite*", "*.share*")
# These delete all records but one, which is what the user has asked for by that name.
MERGING_WIZARDS = ("*.merge.*",)
# A plan stops before these move money, send a text message or delete, unless the card has shown their values.
GRAVE_MODELS = ("account.payment", "account.payment.register", "account.bank.statement*", "payment.*", "*.sms*")
GRAVE_BUTTONS = ("payment_action_*",)  # they capture or void an online payment, from its order or invoice


def is_protected(model: str) -> bool:
    return _matches(model, PROTECTED_MODELS)


def is_linkable(model: str) -> bool:
    return _matches(model, LINKABLE_MODELS) or not is_protected(model)


def sends_messages(wizard: str) -> bool:
    return _matches(wizard, SENDING_WIZARDS)


def merges(wizard: str) -> bool:
    return _matches(wizard, MERGING_WIZARDS)


def must_be_seen(model: str) -> bool:
    return _matches(model, GRAVE_MODELS) or merges(model) or sends_messages(model)


def moves_money(button: str) -> bool:
    return _matches(button, GRAVE_BUTTONS)


def _matches(model: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(model, pattern) for pattern in patterns)
