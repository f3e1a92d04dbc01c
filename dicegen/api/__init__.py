"""The public functions. Each runs stages that live in the packages below."""
