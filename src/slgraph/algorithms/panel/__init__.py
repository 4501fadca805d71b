"""Dependencies in a panel of cell lines: regression for all pairs at once, and calibrated p-values."""
