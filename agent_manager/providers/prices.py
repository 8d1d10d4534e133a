"""What tokens cost: the user's own price, or the list bundled with genai-prices."""

import functools
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from games import Settings

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, ModelPrice

Dollars = Annotated[float, Field(ge=0)]
_MILLION = 1_000_000
CACHE_WRITE_PREMIUM = 1.25


class Price(Settings):
    """Dollars per million tokens."""

    input: Dollars
    output: Dollars
    cached_input: Dollars | None = None
    cache_write: Dollars | None = None


@dataclass(frozen=True, slots=True)
class Rates:
    """Dollars per million tokens, for one call."""

    input: float
    output: float
    cached_input: float
    cache_write: float

    def charge(self, input_tokens: float, output_tokens: float, cached: float, written: float) -> float:
        fresh = max(input_tokens - cached - written, 0)
        prompt = fresh * self.input + cached * self.cached_input + written * self.cache_write
        return (prompt + output_tokens * self.output) / _MILLION

    def most(self, input_tokens: int, output_tokens: int) -> float:
        dearest = max(self.input, self.cached_input, self.cache_write)
        return (input_tokens * dearest + output_tokens * self.output) / _MILLION


@dataclass(frozen=True, slots=True)
class FlatTariff:
    rates: Rates

    @classmethod
    def of(cls, price: Price, write_premium: float) -> "FlatTariff":
        cached = price.input if price.cached_input is None else price.cached_input
        write = price.input * write_premium if price.cache_write is None else price.cache_write
        return cls(Rates(price.input, price.output, cached, write))

    def now(self, input_tokens: int) -> Rates:
        return self.rates

    def most(self, input_tokens: int, output_tokens: int) -> float:
        return self.rates.most(input_tokens, output_tokens)


FREE = FlatTariff(Rates(0, 0, 0, 0))


class ListedTariff:
    """Listed rates can depend on the date, the time of day and the length of the prompt."""

    def __init__(self, model: "ModelInfo", write_premium: float) -> None:
        self._write_premium = write_premium
        self._model = model
        self._coming: tuple[datetime, list[ModelPrice]] | None = None

    def now(self, input_tokens: int) -> Rates:
        return _rates(self._model.get_prices(datetime.now(UTC)), input_tokens, self._write_premium)

    def most(self, input_tokens: int, output_tokens: int) -> float:
        """At the dearest rate of the next 24 hours."""
        now = datetime.now(UTC)
        if self._coming is None or now > self._coming[0]:
            day = [self._model.get_prices(now + timedelta(minutes=30 * step)) for step in range(51)]
            self._coming = now + timedelta(hours=1), list({id(prices): prices for prices in day}.values())
        coming = (_rates(prices, input_tokens, self._write_premium) for prices in self._coming[1])
        return max(rates.most(input_tokens, output_tokens) for rates in coming)


Tariff = FlatTariff | ListedTariff


@functools.cache
def listed(model_name: str, price_list: str | None, url: str | None, write_premium: float = 1) -> ListedTariff | None:
    """Look a model up under a provider's id, else under its URL, else by its name alone."""
    from genai_prices.data_snapshot import get_snapshot

    try:
        _, model = get_snapshot().find_provider_model(model_name, None, price_list, url)
    except LookupError:
        return None
    prices = model.get_prices(datetime.now(UTC))
    # An entry with no token rates may be free or merely unpriced.
    return None if prices.input_mtok is None or prices.output_mtok is None else ListedTariff(model, write_premium)


def _rates(prices: "ModelPrice", input_tokens: int, write_premium: float) -> Rates:
    def rate(key: str, otherwise: float) -> float:
        price: Any = vars(prices).get(key)
        if hasattr(price, "tiers"):
            price = next((tier.price for tier in reversed(price.tiers) if input_tokens > tier.start), price.base)
        return otherwise if price is None else float(price)

    fresh = rate("input_mtok", 0)
    write = rate("cache_write_mtok", fresh * write_premium)
    return Rates(fresh, rate("output_mtok", 0), rate("cache_read_mtok", fresh), write)
