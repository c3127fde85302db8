"""The syntax that topic and document files share.

Each module turns one form into entries: a line number and named values. What the names mean is
for `kind` to say.
"""

from collections.abc import Iterator

Entry = tuple[int, dict[str, str]]
Entries = Iterator[Entry]
