"""Fighting on the table: infantry, vehicles, structures and Bugs."""
