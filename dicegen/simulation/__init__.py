"""Dice rolled in a physics engine."""
