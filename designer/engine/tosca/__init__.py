"""TOSCA: Simple Profile 1.0 to 1.3, and 2.0."""
