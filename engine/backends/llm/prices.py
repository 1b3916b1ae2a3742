"""What a model costs, by the price list that comes with genai-prices. Nothing is fetched."""

from functools import cache

from engine.rules.caps import Price

# Small enough to fall in a provider's lowest tier, as our prompts do.
_TOKENS = 1000


@cache
def listed_price(url: str, name: str) -> Price | None:
    from genai_prices import Usage, calc_price  # it takes half a second to load

    try:
        cost = calc_price(
            Usage(input_tokens=_TOKENS, output_tokens=_TOKENS), name, provider_api_url=url
        )
    except LookupError:
        return None
    scale = 1_000_000 // _TOKENS
    return Price(float(cost.input_price * scale), float(cost.output_price * scale))
