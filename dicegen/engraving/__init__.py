"""Marks on a solid: where they go, how large they are, and their pockets."""
