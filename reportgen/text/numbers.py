"""Format numbers for people to read. Rounding never turns another value into 0 or 1."""

import math
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from reportgen.stats.estimate import Estimate
from reportgen.stats.metrics.metric import Metric
from reportgen.text.labels import printable
from reportgen.text.language import filled, local_number, marked, tr

Writer = Callable[[float], str]
UNDEFINED = marked("undefined")
_HALF_UP = Context(prec=400, rounding=ROUND_HALF_UP)


def _rounded(number: float, places: int, shift: int = 0) -> Decimal:
    exact = Decimal(repr(float(number))).scaleb(shift)
    return _HALF_UP.quantize(exact, Decimal(1).scaleb(-places))


@lru_cache(maxsize=4096)
def _format_rounded(number: float, shift: int, places: int, most_places: int) -> str:
    """Round, adding places to avoid 0 or 1. If `most_places` is too few, write as in <0.001."""
    whole = 10**shift
    if abs(number) in (0, 1):
        return str(int(number) * whole).replace("-", "−")
    for digits in range(places, most_places + 1):
        if abs(rounded := _rounded(number, digits, shift)) not in (0, whole):
            return f"{rounded:,}".replace("-", "−")
    step = Decimal(1).scaleb(-most_places)
    below = number * whole < rounded
    return (f"<{rounded + step}" if not below else f">{rounded - step}").replace("-", "−")


def percent(share: float, most_places: int = 3, *, finer: int = 0) -> str:
    return with_percent_sign(_format_rounded(share, 2, 1 + finer, most_places))


def rare_percent(share: float) -> str:
    """Write a share that may lie very near 0 or 1, with the digits that tell it from there."""
    if share <= 0.99:
        return f"{100 * share:.3g}%"
    rest = float(f"{100 * (1 - share):.2g}")
    return f"{100 - rest:.15g}%"


def with_percent_sign(number: str) -> str:
    return tr("{number}%").replace("{number}", local_number(number))


def decimal(number: float, *, finer: int = 0) -> str:
    places = 3 if abs(number) < 10 else 1 if abs(number) < 1000 else 0
    return local_number(
        f"{number:.2e}" if abs(number) >= 1e9 else _format_rounded(number, 0, places + finer, 5)
    )


def significant(number: float) -> str:
    """Write a number with three significant digits, however small it is."""
    return local_number(f"{number:.3g}") if 0 < number < 0.1 else decimal(number)


def amount(count: float) -> str:
    """Write a count of samples, or a sum of weights, in full."""
    if abs(count) >= 1e16:
        return local_number(f"{count:.3g}")
    is_whole = float(count).is_integer() or abs(count) >= 1000
    return local_number(f"{count:,.0f}" if is_whole else f"{count:.4g}")


def compact(count: float) -> str:
    """Write a count in about five characters, such as 1.23M."""
    short = float(f"{count:.3g}")
    if 1000 <= short < 1e15:
        power = int(math.log10(short)) // 3
        # Translators: short for a thousand, 10^6, 10^9 and 10^12.
        units = (tr("{number}k"), tr("{number}M"), tr("{number}B"), tr("{number}T"))
        return filled(units[power - 1], {"number": local_number(f"{short / 1000**power:.3g}")})
    return local_number(
        f"{short:.3g}" if 0.1 <= short < 1000 else f"{count:.2g}".replace("e-0", "e-")
    )


def writer(counts: Iterable[float], characters: int) -> Writer:
    """Choose one format for all these counts: in full if the longest is short enough."""
    return amount if all(len(amount(count)) <= characters for count in counts) else compact


def signed(change: float, write: Writer = amount) -> str:
    return ("−" if change < 0 else "+" if change > 0 else "") + write(abs(change))


def count_with_noun(count: float, noun: str, plural: str = "") -> str:
    """Write a count with its noun, such as "1 sample" or "2 samples"."""
    return f"{amount(count)} {noun if count == 1 else plural or noun + 's'}"


def score(number: float) -> str:
    """Write a threshold with enough digits to give the same predictions when typed back."""
    return local_number(repr(float(number)).removesuffix(".0").replace("-", "−"))


def p_value(p: float) -> str:
    if 0.999 < p < 1:
        return "p > 0.999"
    return "p < 0.001" if p < 0.001 else f"p = {decimal(p)}"


def level(confidence: float) -> str:
    return f"{Decimal(repr(confidence)).scaleb(2):f}%"


def value(metric: Metric, number: float | None, finer: int = 0) -> str:
    if number is None:
        return tr(UNDEFINED)
    return percent(number, finer=finer) if metric.percent else decimal(number, finer=finer)


def difference(metric: Metric, number: float | None, unit: str = " points") -> str:
    if number is None:
        return tr(UNDEFINED)
    size = value(metric, abs(number)).replace("%", unit)
    return size if number == 0 else ("+" if number > 0 else "−") + size


def estimated(metric: Metric, estimate: Estimate) -> tuple[str, str]:
    """Write a value and its interval, with more places if the ends would look equal."""
    if estimate.low is None:
        return value(metric, estimate.value), ""
    if estimate.is_infinite:
        return "∞", f"{value(metric, estimate.low)} – ∞"
    for finer in range(3):
        low, high = value(metric, estimate.low, finer), value(metric, estimate.high, finer)
        if low != high:
            break
    return value(metric, estimate.value, finer), f"{low} – {high}"


def remark(estimate: Estimate) -> str:
    """Say why there is no value, or no interval."""
    why = f"no interval: {estimate.no_interval}" if estimate.no_interval else estimate.reason
    return printable(tr(why)) if why else ""


def with_interval(metric: Metric, estimate: Estimate) -> str:
    shown, interval = estimated(metric, estimate)
    beside = interval or remark(estimate)
    return f"{shown} ({beside})" if beside else shown


def difference_interval(metric: Metric, estimate: Estimate) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{difference(metric, estimate.low, '')} to {difference(metric, estimate.high, '')}"


def span(metric: Metric) -> str:
    """Write the range of values that a metric can take."""
    low, high = (percent(end) if metric.percent else score(end) for end in metric.range)
    return tr("{low} to {high}", low=low.replace("inf", "∞"), high=high.replace("inf", "∞"))
