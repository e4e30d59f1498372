"""How people word a question in English, and what their words are called in Odoo.

With these the server mends a small model's query. A question in another language runs as the model wrote it, and
nothing here has a say in a change.
"""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


IS_ENGLISH = _cue(
    r"how|what|whats|which|who|whos|when|where|the|these|this|those|are|is|my|our|list|show|and|by|of|for|any|"
    r"many|much|average|sum|count|top|\w{3,}est|ones?|please|pls|only|with|hello|hi|thanks"
)
COUNT = _cue(r"how many|count(?!ing)|number of|headcount")
SUM = _cue(r"adds? up|added up|sum|totals?|worth|how much|altogether|combined|comes? to")
AVERAGE = _cue(r"average|avg|mean|typical")
LIST = _cue(r"which|list|show|who|whos|names?")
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
ME = _cue(r"i|me|my|mine")
NEGATION = _cue(
    r"not|no|non|never|nobody|noone|none|without|missing|empty|blank|lack\w*|except|exclud\w+|ignor\w+|besides"
)
INCLUDED = re.compile(r"\W*(ones |\w+ )?(included|too|as well|or not)\b", re.IGNORECASE)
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
ASKS_FOR_A_DAY = _cue(r"ago|older|newer|\d+(st|nd|rd|th)|\w+day(?<!today)(?<!yesterday)|soon")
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
    (_cue(r"lines?|items?"), r"product_id"),
    (_cue(r"created|added"), r"create_date"),
    (_cue(r"status|state"), r"state"),
    (_cue(r"customers?|clients?|vendors?|suppliers?"), r"invoice_partner_display_name|partner_id"),
)
# Words for a state, and the keys that Odoo's apps give it.
STATES = (
    (_cue(r"confirmed|validated"), "state", ("sale", "purchase", "posted")),
    (_cue(r"unconfirmed|quotations?|quotes?|rfqs?"), "state", ("draft", "sent", "to approve")),
    (_cue(r"done|shipped|delivered|received|finished|completed"), "state", ("done", "1_done")),
    (_cue(r"unpaid|not (yet |been )?paid"), "payment_state", ("not_paid", "partial")),
    (_cue(r"paid"), "payment_state", ("paid", "in_payment")),
)
DEADLINES = r"date_deadline|invoice_date_due|date_maturity|validity_date"

# Words that ask, join or point, and name nothing in the data.
PLAIN = frozenset(
    """
    a about above across add added after again against all already also altogether am amount an and any anyone are
    around as assigned at average avg based be been before being belong belongs below best between big bigger biggest
    both bottom breakdown bring by came can cheaper cheapest combined come comes coming contain contains cost costs could count
    counting current currently d deal deals did different distinct do document documents does done down each earliest
    either else entered entries entry every everything exactly exceed exceeding expensive far fewer fewest find first
    for from get give given go goes going got greater greatest had has have having he headcount her here hey hi higher
    highest his how i if in included including into is it its just kindly know large larger largest last latest least
    left less let like list listed live lives ll located look lower lowest m made make many max maximum me mean min mine
    minimum moment money more most much my name named names need needs newest next now number of off ok oldest on one
    ones only or order orders other our out over overall people per please pls put quick quickly re really recent record
    records right row rows s same say screen see sell she ship show shown sit sitting size small smaller smallest so sold some
    sorted spend spent split staff still stuff sub sum take tell than thanks that the their them then there these they things this
    those to together top total totals typical under unique up us use value values ve very view waiting want was we
    were what whats when where which who whole whom whos whose will with within work working works worst worth would
    yet you your bought buy purchased ordered got pick invoiced billed due called day days
    daily week weekly month monthly quarterly year yearly long chart graph plot draw bar pie
    """.split()  # noqa: SIM905 - a list would take a line a word
)
