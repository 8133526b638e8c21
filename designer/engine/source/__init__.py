"""Files, YAML with positions, and edits that touch only their own span."""
