"""The rules that hold in every dialect."""

from designer.engine.model.diagnostics import rule

SYNTAX = rule("syntax", "error", "The file is not readable YAML or JSON, or is past a limit.")
DUPLICATE_KEY = rule("duplicate-key", "warning", "A key is repeated, and the last one wins.")
MISSING_FILE = rule("missing-file", "error", "A file that is named is not in the design.")
REMOTE_FILE = rule("remote-file", "warning", "A file named by URL has no pinned copy to check.")
CHECK_LIMIT = rule("check-limit", "warning", "A design is too costly to check in full.")
VERSION = rule("template-version", "error", "The template version is missing or unknown.")
UNKNOWN_SECTION = rule("unknown-section", "error", "A top-level section does not exist.")
UNKNOWN_KEY = rule(
    "unknown-key", "error", "A definition has a key that the language does not allow."
)
STRUCTURE = rule("structure", "error", "A section or definition has the wrong shape.")
