"""Do what a page of docs/recipes/ says, block by block. None is skipped.

A `sh` block is run. Any other is for the file that is named just before it, as "`path`:". A `diff` block edits that
file, and the rest are added to its end.
"""

import re

from deploy.local.places import ROOT

BLOCK = re.compile(r"(?:`(?P<path>[^`\s]+)`:\n\n)?^```(?P<kind>\w*)\n(?P<text>.*?)^```$", re.MULTILINE | re.DOTALL)


def follow(recipe, folder, run):
    for block in BLOCK.finditer((ROOT / "docs" / "recipes" / f"{recipe}.md").read_text()):
        if block["kind"] == "sh":
            run(block["text"])
        else:
            assert block["path"], f"{recipe}.md names no file for this block:\n{block['text']}"
            (edit if block["kind"] == "diff" else append)(folder / block["path"], block["text"])


def append(file, text):
    if file.exists():
        blank_lines = 2 if text.startswith(("@", "def ", "class ")) else 1
        text = file.read_text() + "\n" * blank_lines + text
    file.write_text(text)


def edit(file, diff):
    """Each hunk is found by its content, which must be in the file once."""
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines()
        before, after = ("".join(f"\n{line[1:]}" for line in lines if line[:1] != mark) + "\n" for mark in "+-")
        content = "\n" + file.read_text()
        assert content.count(before) == 1, f"{file.name} must have these lines once. See docs/recipes/README.md{before}"
        file.write_text(content.replace(before, after)[1:])
