"""Every decision about a set: solids, numbering, loads, supports and the parts to print."""
