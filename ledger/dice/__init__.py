"""Dice: their notation, and where their faces come from."""
