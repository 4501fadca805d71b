"""Synthetic lethality: pair features, models, evaluation and transfer between species."""
