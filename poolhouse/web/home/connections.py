"""The administrator's list of search engines and language models."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters

from campaigns.connections.kinds import CHAT, KINDS
from campaigns.connections.managing import MOST_AT_ONCE, remove_connection, save_connection
from campaigns.models import Campaign, Connection
from poolhouse.web.access import signed_in_user
from poolhouse.web.forms import posted, refusals_shown_on


class SecretLines(forms.Textarea):
    def format_value(self, value: object) -> None:
        return None


class ConnectionForm(forms.Form):
    """With "password" in their names, no page offers its secrets again."""

    name = forms.CharField(max_length=100, help_text="One of the same name is replaced.")
    kind = forms.ChoiceField(choices={name: kind.label for name, kind in KINDS.items()})
    url = forms.CharField(
        label="URL",
        max_length=2000,
        help_text="The address to search, as in https://search.example.org/products/_search, or a "
        "model's base, as in http://localhost:11434/v1.",
    )
    key_password = forms.CharField(
        label="Key",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Or user:password for OpenSearch and Solr. It is never shown again.",
    )
    headers_password = forms.CharField(
        label="Other headers",
        required=False,
        widget=SecretLines({"rows": 2}),
        help_text="Name: value, one to a line. {key} stands for the key.",
    )
    calls_at_once = forms.IntegerField(initial=16, min_value=1, max_value=MOST_AT_ONCE)
    calls_per_second = forms.FloatField(initial=200, min_value=0.01)


@sensitive_post_parameters()
def list_connections(request: HttpRequest) -> HttpResponse:
    # Anyone can sign in to the demo as its administrator.
    if not signed_in_user(request).is_superuser or settings.DEMO:
        raise Http404
    if "remove" in request.POST:
        remove_connection(request.POST["remove"])
        return redirect("connections")
    form = ConnectionForm(**posted(request))
    if form.is_valid():
        given = dict(form.cleaned_data)
        key, headers = given.pop("key_password"), given.pop("headers_password").splitlines()
        with refusals_shown_on(form):
            connection = save_connection(key=key, headers=headers, **given)
            messages.success(request, f"Saved {connection}. Every organizer can use it.")
            return redirect(_next_page(request, connection))
    rows = [(each, KINDS[each.kind].label) for each in Connection.objects.all()]
    return render(request, "home/connections.html", {"form": form, "rows": rows})


def _next_page(request: HttpRequest, saved: Connection) -> str:
    """Whoever came from fetching a run goes back to that."""
    slug = request.GET.get("campaign", "").replace("\0", "")
    if saved.kind != CHAT and Campaign.objects.filter(slug=slug).exists():
        return reverse("fetch", args=[slug], query={"connection": saved.name})
    return reverse("connections")
