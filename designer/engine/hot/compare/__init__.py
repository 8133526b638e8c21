"""Compare two designs, and tell what Heat will do to each resource. `designs.compare` starts it."""
