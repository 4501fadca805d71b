"""A reader per provider. Each takes a `Load` and its own keyword options."""
