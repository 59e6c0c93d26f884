"""Hold-out schemes, and the figures of accuracy and area."""
