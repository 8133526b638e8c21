"""Edit operations. `operations.py` lists them; each gives splices and changes nothing itself."""
