"""How people word a question in English, and what their words are called in Odoo.

With these the server mends a small model's query. A question in another language runs as the model wrote it, and
nothing here has a say in a change.
"""

import re
from pathlib import Path


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


# The commonest small words of other languages. Inside a sentence only in lower case, so that "Le Mans" is a name.
_FOREIGN = (
    "der|die|das|ist|sind|wie|welche|viele|und|nicht|zeig|mir|le|la|les|est|sont|quels?|quelles?|combien|des|du|pour|"
    "el|los|las|qué|cuál|cuántos|por|quanti|sono|il|het|hoeveel|zijn|quantos|são"
)
IS_FOREIGN = re.compile(rf"^\W*(?i:{_FOREIGN})\b|\b(?:{_FOREIGN})\b|[^\W\x00-\u024f]{{3}}")
COUNT = _cue(r"how many|count(?!ing)|number of|headcount")
SUM = _cue(r"adds? up|added up|sum|totals?|worth|how much|altogether|combined|comes? to")
AVERAGE = _cue(r"average|avg|mean|typical")
LIST = _cue(r"which|list|show|who|whos|names?")
WHO = _cue(r"who|whos|whose|whom")
WHICH = _cue(r"(?:which|list(?: the| all)?|show(?: me)?(?: the| all)?) (\w+)")
DISTINCT = _cue(r"different|distinct|unique")
HIGHEST = _cue(r"top|most|best|max|maximum|biggest|largest|highest|greatest|latest|newest|longest|priciest|dearest")
LOWEST = _cue(
    r"(?<!at )least|worst|min|minimum|smallest|lowest|fewest|cheapest|oldest|earliest|soonest|shortest|bottom"
)
OTHER_RANKING = _cue(r"\w{3,}est|first|last|next|recent\w*|rank\w*|sort\w*|order(ed)? by")
BY_TOTAL = _cue(r"most|top|best|least|fewest|worst|(biggest|largest|smallest) (customer|client|vendor|supplier)s?")
MOST_OF = _cue(r"(?:most|fewest|least) (\w+(?: \w+)?)")
ROWS = "orders deals opportunities records rows people staff these"
GROUPED = _cue(r"per|by|each|every|breakdown|split")
BUCKET = _cue(r"(?:per|by|each) (day|week|month|quarter|year)|(week|month|quarter|year)ly")
THESE = _cue(r"these|them|those|here|this list|on (the |my )?screen")
EVERYONE = _cue(
    r"every(one|body)('?s)?|(whole|entire) (team|company)|all (salespeople|users|teams)|company[- ]wide|"
    r"not (just|only) (mine|my own|my)|any(one|body)'?s"
)
UNFILTERED = _cue(
    r"(ignor\w+|without|beyond|regardless of|outside) (the |this |my )?(filters?|view|list)|"
    r"in (the )?(whole )?(system|database|odoo)|not (just|only) these"
)
TICKED = _cue(r"ticked|selected|checked|marked|highlighted")
MINE = _cue(r"my|mine|(assigned )?to me|i (own|manage)")
NEGATION = _cue(
    r"not|no|non|never|nobody|noone|none|without|missing|empty|blank|lack\w*|except|exclud\w+|ignor\w+|besides"
)
INCLUDED = re.compile(r"(\W*| \w+ )(included|too|as well|or not)\b", re.IGNORECASE)
INCLUDED_AT_ALL = _cue(r"or not|not counting")
LINES = _cue(r"lines?|products?|items?|units?|quantity|quantities|qty|pieces|pcs")
CHART = _cue(r"(?:(bar|line|pie) )?(?:chart|graph|plot)")
DAYS = _cue(r"how many days|how long|how late")
WANTS_WORDS = _cue(
    r"^\W*(hi|hello|hey|thanks|thank you|good (morning|afternoon|evening)|bye)( there| sam| a lot)?(?=\W*$)|"
    r"how (do|can|would|should) (i|we|you)|how to|where (do|can) (i|we)|what (can|do) (you|i do|i need to fill)|"
    r"who are you|how are you|what does .* mean|explain"
)
ASKS_FOR_DATA = _cue(r"how (many|much)|which|who|whos|what|whats|when|list|show|total|sum|average|top|any|is there")
ASKS_FOR_A_CHANGE = _cue(r"^(please )?(set|change|update|assign|move|log|add|note|rename)")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t?ember|ober)?"
ASKS_FOR_A_DAY = _cue(
    r"ago|older|newer|(?<=\d )(days?|weeks?|months?)|"
    rf"\d+[-./]\d+[-./]\d+|\d+(st|nd|rd|th)|{_MONTH} \d\d?|\d\d? {_MONTH}|"
    r"(mon|tues|wednes|thurs|fri|satur|sun)day|soon"
)
SUMMARY = _cue(r"summar\w+|overview")
# What one filtered, grouped query cannot tell, whatever the model would write.
BEYOND_A_QUERY = _cue(
    r"why|percent\w*|ratio|share|proportion|median|growth|grew|trend|predict\w*|versus|vs|compared?|difference|"
    r"convert\w*|exchange|in (euros?|dollars?|pounds|eur|usd|gbp|chf)|net of|should|happened|who changed"
)
FOLLOW_UP = re.compile(
    r"\W*(?:(?:ok\W+)?(?:and|what about|how about|same|now|only|just the|und|et)\b\W*)+", re.IGNORECASE
)
POINTS_BACK = _cue(r"of (those|them)|those|^which( ones?)?(?=\W*$)|(list|show|name)( me)? them")
# The words just before a number.
COMPARISONS = (
    (re.compile(r"\b(at least|no less than|between)\W*$", re.IGNORECASE), ">="),
    (re.compile(r"\b(at most|up to|no more than|between \S+ and)\W*$", re.IGNORECASE), "<="),
    (re.compile(r"(\b(over|above|exceeding|(more|greater|bigger|larger|higher) than)|>)\W*$", re.IGNORECASE), ">"),
    (re.compile(r"(\b(under|below|(less|fewer|smaller|lower|cheaper) than)|<)\W*$", re.IGNORECASE), "<"),
)
NUMBERS = {
    word: number
    for number, word in enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 2)
}

SAME = {
    **dict.fromkeys(("overdue", "delayed"), "late"),
    **dict.fromkeys(("client", "buyer"), "customer"),
    **dict.fromkeys(("salespeople", "salesman", "rep", "seller"), "salesperson"),
    **dict.fromkeys(("manage", "boss", "supervisor"), "manager"),
    **dict.fromkeys(("qty", "unit", "piece", "pcs"), "quantity"),
    "supplier": "vendor",
    "dept": "department",
    "win": "won",
    "lose": "lost",
    "quote": "quotation",
    "assigned": "assignees",
    "mail": "email",
    "telephone": "phone",
    "individual": "person",
    "favourite": "favorite",
}

# Words for a column, and the names that Odoo gives such a field, best first.
COLUMNS = (
    (
        _cue(r"(before|without|excl\w*\.?|ex|pre)[ -](tax|taxes|vat)|tax excluded|untaxed"),
        r"amount_untaxed.*|price_subtotal",
    ),
    (_cue(r"(with|after|incl\w*\.?) (tax|taxes|vat)|tax included|gross"), r"amount_total.*|price_total"),
    (_cue(r"tax|taxes|vat"), r"amount_tax.*"),
    (
        _cue(r"ow(e|es|ed|ing)|outstanding|(left|still|remains?) to (pay|be paid)|still due|balance"),
        r"amount_residual.*|credit",
    ),
    (_cue(r"(?<=much is )(still )?unpaid|unpaid amount"), r"amount_residual.*"),
    (_cue(r"(best|highest|lowest|worst)[ -]paid|salar(y|ies)|earn\w*|payroll|paid"), r"wage"),
    (_cue(r"in stock|stock|on hand"), r"qty_available"),
    (_cue(r"weighted( by probability)?"), r"prorated_revenue"),
    (_cue(r"due"), r"invoice_date_due|date_deadline|date_maturity|scheduled_date|date_planned"),
    (_cue(r"(chances?|likelihood|odds)( of winning| to win)?"), r"probability"),
    (_cue(r"(tele)?phone( numbers?)?"), r"phone|work_phone"),
    (_cue(r"reports? to|reporting to|managed by"), r"parent_id|user_id"),
    (_cue(r"lines?|items?"), r"product_id"),
    (_cue(r"created|added"), r"create_date"),
    (_cue(r"status|state"), r"state"),
    (_cue(r"customers?|clients?|vendors?|suppliers?"), r"partner_id"),
)
# Words for a state, and the keys that Odoo's apps give it.
STATES = (
    (_cue(r"confirmed|validated"), "state", ("sale", "purchase", "posted")),
    (_cue(r"unconfirmed|quotations?|quotes?|rfqs?"), "state", ("draft", "sent", "to approve")),
    (_cue(r"done|shipped|delivered|received|finished|completed"), "state", ("done", "1_done")),
    (_cue(r"unpaid|not (yet |been )?paid"), "payment_state", ("not_paid", "partial")),
    (_cue(r"paid"), "payment_state", ("paid", "in_payment")),
)
STOCK = (
    (_cue(r"out of stock|sold out|(no|zero) stock|not in stock"), "<="),
    (_cue(r"(?:(?<=products )|(?<=ones )|(?<=these )|(?<=which ))(are |do we have )?in stock"), ">"),
)
MAIN_AMOUNTS = r"amount_total.*|expected_revenue|amount|price_subtotal"
DEADLINES = r"date_deadline|invoice_date_due|date_maturity|validity_date"

# Words that ask, join or point, and name nothing in the data.
PLAIN = frozenset(Path(__file__).with_name("plain_words.txt").read_text(encoding="utf-8").split())
