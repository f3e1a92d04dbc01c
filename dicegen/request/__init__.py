"""From what the user typed to a set of dice."""
