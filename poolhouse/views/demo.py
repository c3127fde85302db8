from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.models import Campaign, User
from campaigns.sessions import BACKEND


@require_POST
def enter_demo(request: HttpRequest) -> HttpResponse:
    # The demo's account has no password, which no real owner's lacks.
    visitor = User.objects.filter(is_superuser=True).first()
    if not settings.DEMO or visitor is None or visitor.has_usable_password():
        raise Http404
    login(request, visitor, backend=BACKEND)
    campaign = Campaign.objects.order_by("pk").first()
    if campaign is None:
        return redirect("index")
    return redirect("campaign" if "overview" in request.POST else "desk", campaign.slug)
