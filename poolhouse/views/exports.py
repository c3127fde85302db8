from django.http import Http404, HttpRequest, StreamingHttpResponse

from campaigns.access import May, authorize
from campaigns.views.download import download
from poolhouse import exports


def export(request: HttpRequest, slug: str, what: str) -> StreamingHttpResponse:
    chosen = exports.EXPORTS.get(what)
    access = authorize(request, slug, chosen.needs if chosen else May.ORGANIZE)
    if chosen is None:
        raise Http404
    wish = exports.Wish(
        format=request.GET.get("format", ""), release=request.GET.get("release", ""), marked=True
    )
    exported = exports.export(access, what, wish)
    return download(exported.chunks, exported.file_name)
