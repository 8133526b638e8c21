"""What every dialect is reduced to: nodes, edges, fields and diagnostics."""
