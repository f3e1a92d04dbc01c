"""From printed parts to a folder of files."""
