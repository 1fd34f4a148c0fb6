"""Keeping games in memory, changing them durably, and playing the moves that fall to the server."""
