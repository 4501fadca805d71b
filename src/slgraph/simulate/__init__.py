"""Simulated data in providers' formats, with planted answers and made-up names. It backs no accuracy claim."""
