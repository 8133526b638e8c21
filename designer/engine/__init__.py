"""Reading, checking and editing templates. No Django and no network."""
