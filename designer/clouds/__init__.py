"""Talking to OpenStack. No Django, so that the command line can use it too."""
