"""What the editor shows and offers for TOSCA."""
