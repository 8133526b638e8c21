"""Each view finds its object among those the user may see, then calls one action."""
