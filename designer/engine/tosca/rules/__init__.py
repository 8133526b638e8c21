"""Checks that need more than the grammar: of types, templates, workflows and mappings."""
