"""Where servers go, decided for a whole stack. It knows no template language."""
