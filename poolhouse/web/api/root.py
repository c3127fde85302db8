"""The API's root. Its endpoints call the same `authorize` and actions as the pages."""

import re
from functools import cache
from typing import Any

from django.http import HttpRequest
from ninja import NinjaAPI, Swagger
from ninja.errors import ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.security import HttpBearer

from campaigns.models import User
from campaigns.people.accounts import owner_of_token
from poolhouse.web.api import (
    campaigns,
    collection,
    decisions,
    fetching,
    judgments,
    labels,
    pools,
    qrels,
    runs,
    scores,
)
from poolhouse.web.api.schema import completed, names_by_route


class BearerToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := owner_of_token(token):
            request.user = user
            _refuse_unknown_names(request)
        return user


class Api(NinjaAPI):
    def get_openapi_schema(self, **arguments: Any) -> OpenAPISchema:
        return completed(super().get_openapi_schema(**arguments))


api = Api(
    title="Poolhouse API",
    version="1",
    description="Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.",
    urls_namespace="api",
    auth=BearerToken(),
    # Swagger's badge would send this server's address to another site.
    docs=Swagger(settings={"validatorUrl": None}),
)
api.add_router("", campaigns.router)
for part in collection, runs, fetching, pools, judgments, labels, qrels, scores, decisions:
    api.add_router("/campaigns/{slug}", part.router)


@cache
def _known_names() -> dict[tuple[str, str], tuple[set[str], set[str]]]:
    return names_by_route(api.get_openapi_schema())


def _refuse_unknown_names(request: HttpRequest) -> None:
    """Ninja checks a JSON body's fields, but ignores unknown query parameters and form fields."""
    route = re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", vars(request)["resolver_match"].route)
    in_query, in_form = _known_names()[f"/{route}", str(request.method).lower()]
    errors = [
        {
            "type": "extra_forbidden",
            "loc": [place, name],
            "msg": f"Unknown name. This route takes: {', '.join(sorted(known)) or 'none'}.",
        }
        for place, sent, known in (
            ("query", [*request.GET], in_query),
            ("form", [*request.POST, *request.FILES] if in_form else [], in_form),
        )
        for name in sent
        if name not in known
    ]
    if errors:
        raise ValidationError(errors)
