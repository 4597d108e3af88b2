"""Writes repairs in other formats, each with its image and a verifier that stands alone."""
