"""Evidence from panels of cell lines."""
