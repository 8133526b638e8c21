"""What the types check in their own `validate()` in Heat, by service."""
