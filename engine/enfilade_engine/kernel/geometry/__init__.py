"""Whole-number geometry on a continuous table. It knows nothing of games."""
