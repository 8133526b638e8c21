"""The largest input that is read. `docs/limits.md` states the same figures."""

MIB = 1024 * 1024

FILE_BYTES = 8 * MIB
BUNDLE_BYTES = 32 * MIB
BUNDLE_FILES = 2000
ARCHIVE_ENTRIES = 50_000
"""With folders and litter, such as `.git`, which are then left out."""
PATH_LENGTH = 400
NESTING = 100
VALUES = 600_000
"""Scalars, lists and maps in one file, with aliases expanded."""


class InputError(ValueError):
    """Input that cannot be used. The message is written for the user."""
