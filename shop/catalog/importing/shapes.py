"""Find the lines that make one product, by the ways in which shops' exports show it."""

import re

from .cells import folded, without_apostrophe
from .entries import Entry, unpacked, variant_name

# What a column such as “Type” may say that a row is.
PARENTS = {"variable", "configurable"}
VARIANTS = {"variant", "sku", "rule"}
MAY_BE_UNPRICED = {*PARENTS, "simple", "variation", "virtual", "downloadable", "external", "grouped", "bundle"}


def link(entries: list[Entry]) -> None:
    """Set `head` and `is_parent`. A parent may come before its variants or after them."""
    by_sku = {without_apostrophe(each.sku): each for each in reversed(entries) if each.sku}
    by_id = {each.id: each for each in entries if each.id}
    for entry in entries:
        _adopt_children(entry, by_sku)
        if entry.parent == "0" or entry.kind == "simple":
            entry.parent = ""
        parent = by_sku.get(without_apostrophe(entry.parent)) or by_id.get(entry.parent.removeprefix("id:"))
        if parent and parent is not entry:
            entry.head = parent
            parent.is_parent |= not parent.variant or parent.kind in PARENTS or "price" not in parent.amounts
    _follow_first_rows([each for each in entries if not each.head])


def _adopt_children(parent: Entry, by_sku: dict[str, Entry]) -> None:
    """From a list such as `sku=TEE-S,size=S|sku=TEE-L,size=L`."""
    for sku, options in re.findall(r"sku=([^,|]+)([^|]*)", parent.children):
        parent.is_parent = True
        if child := by_sku.get(sku):
            child.head, child.variant = parent, variant_name(unpacked(options))


def _follow_first_rows(entries: list[Entry]) -> None:
    """A row with no name belongs to the first row with its handle, or else to the product above it."""
    firsts: dict[str, Entry] = {}
    above = None
    for entry in entries:
        if key := entry.handle or entry.parent:
            head = firsts.get(key)
            follows = bool(head) and folded(entry.name) in {"", folded(head.name if head else "")}
        else:
            head = above
            follows = not entry.name and bool(entry.variant or entry.kind in VARIANTS or is_filler(entry))
        if not (head and follows):
            firsts[key] = above = entry
            continue
        entry.head = head
        head.description = head.description or entry.description
        if not is_filler(entry):
            is_bare = not (head.sku or head.variant or head.amounts)
            head.is_parent |= is_bare or (entry.kind in VARIANTS and head.kind == "product") or head.kind in PARENTS


def is_filler(entry: Entry) -> bool:
    """Nothing that could be sold is on it. Most such rows are there for a picture."""
    if entry.kind == "rule":
        return not (entry.amounts or entry.faults)
    return not (entry.sku or entry.variant or entry.attributes or entry.amounts or entry.faults or entry.parent)
