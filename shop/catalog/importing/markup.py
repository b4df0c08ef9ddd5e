"""A description in HTML, as the plain text that the shop keeps."""

import html
import re

import nh3

from .cells import tidy

_BLOCKS = {"p", "div", "ul", "ol", "dl", "table", "blockquote", "section", "hr", "h1", "h2", "h3", "h4", "h5", "h6"}
_CLEANER = nh3.Cleaner(
    tags={*_BLOCKS, "br", "li", "tr", "td", "th", "dt", "dd"},
    clean_content_tags={"script", "style", "iframe", "noscript", "svg", "title"},
    attributes={"*": set()},
    link_rel=None,
)
_MARKS = dict.fromkeys(_BLOCKS, "\n\n") | {"br": "\n", "li": "\n• ", "tr": "\n", "dt": "\n"}
# “Fits <13 inch> laptops” and “R&D; more” are not HTML.
_TAG = re.compile(r"</[a-z][a-z\d]*>|<(?:p|br|hr|li|div|span|img|meta)(?:\s[^<>]*)?/?>|<!--", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,8});")
_OWN_LINE_BREAKS = re.compile(r"<(?:p|br)\b", re.IGNORECASE)


def plain_text(text: str) -> str:
    if not _TAG.search(text):
        return unescaped(text)
    if _OWN_LINE_BREAKS.search(text):  # WordPress leaves these out, and means its line ends.
        text = text.replace("\n", " ")
    # What nh3 returns has bare tags only, and every other < escaped.
    text = re.sub(r"<(/?)(\w+)>", _mark, re.sub(r"(?<=<li>)\s*(<p>|<div>)?|(?<=</li>)\s+", "", _CLEANER.clean(text)))
    lines = (" ".join(line.split()) for line in html.unescape(text).split("\n"))
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line for line in lines if line != "•"))
    return tidy(re.sub(r"(?m)^(• .*)\n\n(?=• )", r"\1\n", text))


def unescaped(text: str) -> str:
    """With `&amp;` and its like as the signs that they stand for."""
    return tidy(_ENTITY.sub(_sign, text)) if "&" in text else text


def _sign(entity: re.Match[str]) -> str:
    sign = html.unescape(entity[0])
    return sign.replace("\xa0", " ") if len(sign) < 3 else entity[0]  # It would take &notes; for ¬es;.


def _mark(tag: re.Match[str]) -> str:
    return " " if tag[1] and tag[2] not in _BLOCKS else _MARKS.get(tag[2], " ")
