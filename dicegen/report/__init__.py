"""Dice and their odds as words, tables and JSON values."""
