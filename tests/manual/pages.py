"""Read a page of the manual as GitHub does."""

import re
from collections import Counter
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from config.env import ROOT


class Page:
    def __init__(self, path):
        self.path = path
        self.tree = SyntaxTreeNode(MarkdownIt().enable("table").parse(path.read_text()))

    @property
    def links(self):
        return [node.attrs.get("href") or node.attrs["src"] for node in nodes(self.tree, "link", "image")]

    @property
    def anchors(self):
        headings = (text(node).lower() for node in nodes(self.tree, "heading"))
        slugs = Counter(re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings)
        return {f"{slug}-{repeat}" if repeat else slug for slug, count in slugs.items() for repeat in range(count)}

    def rows(self, first_column, *, under=None):
        """The rows, as cells by column, of each table whose first column has this title."""
        found, heading = [], None
        for block in self.tree.children:
            if block.type == "heading":
                heading = text(block)
            elif block.type == "table" and under in (None, heading):
                head, *body = nodes(block, "tr")
                titles = [text(cell) for cell in head.children]
                if titles[0] == first_column:
                    found += [dict(zip(titles, row.children, strict=True)) for row in body]
        assert found, f"{self.path.name} has no table of {first_column!r}"
        return found


@cache
def page(name):
    return Page(ROOT / name)


def nodes(node, *types):
    return [each for each in node.walk() if each.type in types]


def text(node):
    return "".join(each.content for each in nodes(node, "text", "code_inline"))


def code(node):
    """What is in backticks."""
    return [each.content for each in nodes(node, "code_inline")]
