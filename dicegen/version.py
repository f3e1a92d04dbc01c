__version__ = "0.1.0"
# Of design files, manifests and JSON output.
FORMAT = 1
