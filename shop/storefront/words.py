"""What both templates and scripts say. Scripts read these, translated, from the page: see words.js."""

from django.utils.translation import gettext_lazy as _

WORDS = {
    "upcoming": _("Opens %(time)s"),
    "open": _("Open now"),
    "open_until": _("Open until %(time)s"),
    "paused": _("Paused"),
    "ended": _("Ended"),
    "opens_in": _("Opens in"),
    "ends_in": _("Ends in"),
    "left": _("%(count)s left"),
    "all_held": _("All held for other buyers. Some may come back."),
    "sold_out": _("Sold out"),
    "withdrawn": _("No longer in this sale"),
    "solving": _("Checking your browser. This takes a few seconds."),
    "insecure": _("Your browser can solve this sale's puzzle only on a secure page. Open the shop with https."),
}
