"""Change requests, comments and approvals."""
