"""The currencies that figures are told apart by."""

from typing import NamedTuple


class Currency(NamedTuple):
    codes: tuple[str, ...]
    words: str
    """A pattern for its name after a figure."""
    in_notes: str
    """A pattern for its name in a table's caption or header, where any word may stand."""
    sign: str = ""

    @property
    def prefix(self) -> str:
        return self.sign or f"{self.codes[0]} "


CURRENCIES = (
    Currency(("HKD",), "Hong Kong dollars?|港[元币]", r"HK\$|Hong Kong dollars|港[元币]"),
    Currency(("AUD",), "Australian dollars?|澳元", r"\bAU?\$|Australian dollars|澳元"),
    Currency(("CAD",), "Canadian dollars?|加元", r"\bCA?\$|Canadian dollars|加元"),
    Currency(("NZD",), "New Zealand dollars?", r"NZ\$|New Zealand dollars"),
    Currency(("SGD",), "Singapore dollars?", r"\bS\$|Singapore dollars"),
    Currency(("CHF",), "Swiss francs?|瑞士法郎", "Swiss francs|瑞士法郎"),
    Currency(("USD",), "(?:US )?dollars?|美元", r"\$|\bdollars\b|美元", "$"),
    Currency(("EUR",), "euros?|欧元", r"€|\beuros?\b|欧元", "€"),
    Currency(("GBP",), "英镑", r"£|\bsterling\b|英镑", "£"),
    Currency(("JPY",), "yen|日元", r"\byen\b|日元"),
    Currency(("CNY", "RMB"), "yuan|元|人民币", r"¥|\byuan\b|人民币|(?<![单多])元(?![素件])", "¥"),
)
CODES = tuple(code for currency in CURRENCIES for code in currency.codes)
SIGNS = tuple(currency.sign for currency in CURRENCIES if currency.sign)
