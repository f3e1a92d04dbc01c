"""Printed parts, built from their plans and validated."""
