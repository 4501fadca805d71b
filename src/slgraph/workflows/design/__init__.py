"""Design a combinatorial screen, and hold its frozen scores against the outcome."""
