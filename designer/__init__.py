"""Hotplate: a web designer for OpenStack Heat templates."""

__version__ = "0.1.0"
