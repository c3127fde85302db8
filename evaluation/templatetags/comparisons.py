import math

from django import template

from evaluation.statistics.wording import p_text

register = template.Library()
register.filter("p_value", p_text)


@register.filter
def signed(value: float | None, decimals: int = 4) -> str:
    if value is None or math.isnan(value):
        return "–"
    return f"{value:+.{decimals}f}".replace("-", "−") if value else "0"


@register.filter
def hundredths(value: float | None) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:.2f}".replace("-", "−")


@register.filter
def fine_percent(share: float | None) -> str:
    return "–" if share is None or math.isnan(share) else f"{share:.1%}".replace("-", "−")


@register.filter
def verdict(name: str) -> str:
    return name.replace("_", " ").capitalize()
