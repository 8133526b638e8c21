"""Edit operations on TOSCA files."""
