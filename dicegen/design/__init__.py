"""Design files in TOML, JSON and CSV."""
