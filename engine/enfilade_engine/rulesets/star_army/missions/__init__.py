"""What surrounds a fight: terrain, intelligence, the non-player enemy, support and objectives."""
