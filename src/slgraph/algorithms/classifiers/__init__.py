"""MetaSL's ten classifiers and its two ensembles, as scikit-learn estimators for two classes."""
