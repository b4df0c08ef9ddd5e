"""A banner on every page. It is put into the response, so that no template of your own can lack it."""

import re

from django.http import HttpRequest, HttpResponse
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.translation import gettext as _

from shop.infra.views import View

BODY = re.compile(rb"<body\b[^>]*>", re.IGNORECASE)


def show_banner(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["X-Robots-Tag"] = "noindex"
        if not response.streaming and response.get("Content-Type", "").startswith("text/html"):
            banner = format_html(
                '<link rel="stylesheet" href="{}"><p id="staging-banner" role="note">{}</p>',
                static("staging/banner.css"),
                _("Staging: this is not the real shop. Nothing is charged or shipped."),
            ).encode(response.charset, "xmlcharrefreplace")
            response.content = BODY.sub(lambda tag: tag[0] + banner, response.content, count=1)
            response["Content-Length"] = len(response.content)
        return response

    return middleware
