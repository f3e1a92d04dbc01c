"""The gate that our own dice pass, and the judgement of anyone's mesh."""
