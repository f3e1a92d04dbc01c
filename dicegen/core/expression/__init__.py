"""Dice expressions such as `4d6dl1`: parsed, folded into faces, and counted."""
