"""Predict, score, evaluate and explain synthetic lethal pairs."""
