"""Projections as lines for a terminal."""
