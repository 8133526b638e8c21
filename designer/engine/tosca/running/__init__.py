"""A service as it runs: its inputs, instances and plan."""
