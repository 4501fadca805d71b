"""How alike two genes are, by GO, network, purifications and expression."""
