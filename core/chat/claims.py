"""What a sentence says of a figure: its kind, its currency and its sign."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..names import stem, stems, tokens
from ..tools.kinds import Figure, Kind
from .numerals import PADDING, Numeral, numerals, symbol_at_end, word_at_start
from .vocabulary import Vocabulary, vocabulary_for

MAX_LINKING_WORD = 3  # letters: "in", "for", "de", "und"
# People say these in place of a minus sign. In a language that lacks here, the model is asked for the sign.
_FALL = (
    r"loss(?:es)?|deficit|down|fell|fallen|drop(?:ped)?|decreased?|declined?|negative|verlust|rückgang|perte"
    r"|baisse|pérdida|caída|perdita|calo|verlies|daling|prejuízo|queda|убыток|خسارة|lỗ|giảm"
)
_FALL_BEFORE = re.compile(rf"(?i)(?:(?<!and )\b(?:{_FALL})(?: of| by| de| von| van| di)?|亏损|下降|减少)\W*$")
_FALL_AFTER = re.compile(r"(?i) *(?:loss|decrease|decline|verlust)\b")
_MAY_FALL = re.compile(
    rf"(?i)\b(?:{_FALL}|minus|lost|less|fewer|lower|below|short|behind|owes?|weniger|moins|menos|meno|minder)\b|亏|降|减"
)
_RISE_BEFORE = re.compile(r"(?i)\b(?:profit|gain|surplus|up|gewinn|bénéfice|beneficio)(?: of| by| de| von)?\W*$")
_SPENDING = stems("spend spent refund expense supplier")
_SENTENCE_END = re.compile(r"[.!?]\s|[。\n]")
_LIST_ROW = re.compile(r"\s*(?:[-*+•] |\||\d+[.)] |$)")
_CLAUSE_END = re.compile(r"[.,;!?\n。，\d]")


@dataclass(frozen=True)
class Glossary:
    """What this database calls things."""

    symbols: dict[str, set[str]] = field(default_factory=dict)  # of currencies, with their codes
    units: frozenset[str] = frozenset()  # stems, as is the next
    records: frozenset[str] = frozenset()
    outgoing: frozenset[str] = frozenset()  # of the documents that Odoo signs with a minus, such as vendor bills
    years: range = range(0)  # those near enough to be named with no word around them


@dataclass(frozen=True)
class Claim:
    numeral: Numeral
    kind: Kind
    currencies: set[str] | None  # those that its symbol can stand for
    sign: int  # 0 where the words leave it open

    def is_met_by(self, figure: Figure) -> bool:
        if not self.kind & figure.kind or self.sign * figure.value < 0:
            return False
        if self.currencies is not None and figure.currencies and not self.currencies.intersection(figure.currencies):
            return False
        if figure.of and not _roots(tokens(figure.of)) & _roots(self._subject()):
            return False
        if figure.kind == Kind.COUNT and all(step < 1 for _value, step in self.numeral.readings):
            return False
        may_be_fraction = self.kind == Kind.SHARE and figure.kind == Kind.UNKNOWN
        return self.numeral.equals(figure.value) or (may_be_fraction and self.numeral.equals(figure.value * 100))

    def _subject(self) -> list[str]:
        """The words that can say what it counts: "2 sales teams", or "Teams: 2"."""
        label, colon, rest = self.numeral.before.rstrip(PADDING).rpartition(":")
        return tokens(label)[-1:] if colon and not rest else tokens(self.numeral.after)[:2]


def claims(text: str, glossary: Glossary, names: Iterable[str] = ()) -> Iterator[Claim]:
    for numeral in numerals(text, names):
        claim = _claim(numeral, vocabulary_for(numeral.before + numeral.after), glossary)
        if _is_year(claim, glossary):
            continue
        is_plain = claim.sign > 0 and claim.kind & Kind.AMOUNT and not _is_said_to_rise(numeral)
        # "Vendor bills total $500" says which way the money goes, as a minus sign would.
        if is_plain and _nouns(_context(text, numeral.start)) & (glossary.outgoing | _SPENDING):
            claim = replace(claim, sign=0)
        yield claim


def figures_in(text: str, bare: Kind = Kind.BARE, only: Container[str] | None = None) -> Iterator[Figure]:
    """The figures of a text, or ``only`` those written so. One with neither currency nor % is of the kind ``bare``."""
    for claim in claims(text, Glossary()):
        if only is not None and claim.numeral.written not in only:
            continue
        kind = claim.kind if claim.kind in (Kind.AMOUNT, Kind.SHARE) else bare
        currencies = tuple(sorted(claim.currencies or ()))
        for value, _step in claim.numeral.readings:
            yield from (Figure(sign * value, kind, currencies) for sign in ([claim.sign] if claim.sign else [1, -1]))


def _is_year(claim: Claim, glossary: Glossary) -> bool:
    written = claim.numeral.written
    is_bare = claim.kind in (Kind.BARE, Kind.NUMBER)
    return is_bare and len(written) == 4 and written.isdecimal() and int(written) in glossary.years


def _is_said_to_rise(numeral: Numeral) -> bool:
    before = re.sub(r"[A-Z]{2,3}\W*$", "", numeral.before)
    return bool(_RISE_BEFORE.search(before) or re.search(r"\+\W{0,3}$", before))


def _context(text: str, place: int) -> str:
    """The sentence around a place. In a list or a table, also the line that introduces it."""
    *earlier, line = text[:place].split("\n")
    sentence = _SENTENCE_END.split(line)[-1] + _SENTENCE_END.split(text[place:], maxsplit=1)[0]
    if not line or not _LIST_ROW.match(line):
        return sentence
    return f"{next((one for one in reversed(earlier) if not _LIST_ROW.match(one)), '')} {sentence}"


def _nouns(text: str) -> set[str]:
    """As stems. Those of "invoiced" and "billed" would pass for nouns."""
    return {stem(word) for word in tokens(text) if not word.endswith("ed")}


def _roots(words: list[str]) -> set[str]:
    """Equal for a noun and its plural, in most languages."""
    return {word.removesuffix("s")[:4] for word in words}


def _claim(numeral: Numeral, words: Vocabulary, glossary: Glossary) -> Claim:
    symbols = words.symbols | {
        symbol: codes | words.symbols.get(symbol, set()) for symbol, codes in glossary.symbols.items()
    }
    before, after = numeral.before.rstrip(PADDING + "-+"), numeral.after.lstrip(PADDING)
    prefix = symbol_at_end(before.removesuffix("."), symbols) if before[-2:-1].isalpha() else ""
    prefix = "" if prefix.isupper() and before.endswith(".") else prefix  # "… in USD. 5 orders"
    prefix = prefix or symbol_at_end(before, symbols)
    if prefix and re.search(r"\d ?$", before.rpartition(prefix)[0]):
        prefix = ""  # it ends the figure before
    suffix = word_at_start(after, words.currency_names) or word_at_start(after, symbols)
    if after[len(suffix) :][:1].isdigit():
        suffix = ""  # it begins the next figure
    meant = [symbols.get(word) or words.currency_names[word.lower()] for word in (prefix, suffix) if word]
    sign = _sign(numeral, prefix, after[len(suffix) :])
    if numeral.is_percent:
        return Claim(numeral, Kind.SHARE, None, sign)
    if meant:
        return Claim(numeral, Kind.AMOUNT, set.intersection(*meant), sign)
    return Claim(numeral, _kind_of_bare(numeral, after, glossary), None, sign)


def _kind_of_bare(numeral: Numeral, after: str, glossary: Glossary) -> Kind:
    word = re.match(r"[^\W\d_]*", after)[0].lower()  # type: ignore[index]
    nouns = _nouns(word)
    if nouns & glossary.units:
        return Kind.QUANTITY
    if nouns & glossary.records:
        return Kind.COUNT
    # A whole number before a noun says how many there are of it.
    is_whole = any(step == 1 for _value, step in numeral.readings)
    return Kind.NUMBER if is_whole and len(word) > MAX_LINKING_WORD else Kind.BARE


def _sign(numeral: Numeral, prefix: str, after: str) -> int:
    symbol = rf"(?:{re.escape(prefix)}\.? ?)?" if prefix else ""
    # A hyphen after a figure makes a range, and one before a space is a dash or a bullet.
    if written := re.search(rf"(?:(?<![\d%a-zA-Z-])|(?<=[A-Z]{{3}}))([-+])[*_]*{symbol}[*_]*$", numeral.before):
        return -1 if written[1] == "-" else 1
    lead = _CLAUSE_END.split(re.sub(rf"{symbol}[*_]*$", "", numeral.before))[-1]
    if _FALL_BEFORE.search(lead) or _FALL_AFTER.match(after.lstrip(PADDING)):
        return -1
    return 0 if _MAY_FALL.search(f"{lead} {_CLAUSE_END.split(after)[0]}") else 1
