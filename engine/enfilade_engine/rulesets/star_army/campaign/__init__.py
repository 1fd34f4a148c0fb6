"""Missions linked by a roster and by campaign morale."""
