"""Designs, their drafts and versions, and the library."""
