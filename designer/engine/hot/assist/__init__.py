"""What an editor offers: forms, completion, help and the palette."""
