"""The template tags and filters of every page."""

from django import template
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html

from campaigns.documents.rendering import render_document
from evaluation.scores.headings import heading
from poolhouse.importing.wording import for_the_page
from poolhouse_core import figures
from poolhouse_core.statistics.results import p_text

register = template.Library()
register.simple_tag(render_document)
register.filter("p_value", p_text)
for function in (
    *(figures.score, figures.percent, figures.fine_percent, figures.hundredths, figures.signed),
    *(figures.plain, figures.verdict, figures.duration, heading, for_the_page),
):
    register.filter(function)


@register.simple_tag(takes_context=True)
def tab(
    context: template.RequestContext, name: str, label: str, exact: bool = False, query: str = ""
) -> str:
    """A link to a campaign's page, marked while the visitor is on or under it."""
    url = reverse(name, args=[context["campaign"].slug])
    here = context.request.get_full_path().partition("?")[0]
    address = f"{url}?{query}" if query else url
    if here == url or (not exact and here.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', address, label)
    return format_html('<a href="{}">{}</a>', address, label)


@register.simple_block_tag
def figure(content: str, src: str, alt: str, caption: str = "", query: str = "") -> str:
    """A chart served by `chart_response` at `src`. The block holds the table behind it."""
    address = f"{src}{'&' if '?' in src else '?'}"
    if query := query.lstrip("?&"):
        address += f"{query}&"
    context = {"address": address, "alt": alt, "caption": caption, "table": content}
    return render_to_string("figure.html", context)
