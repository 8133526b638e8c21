"""Compile a service to HOT."""
