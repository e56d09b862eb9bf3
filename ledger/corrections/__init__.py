"""Correcting any entry, and deciding again all that followed."""
