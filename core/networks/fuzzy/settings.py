"""The defaults and limits of the growing classifier."""

DEVIATION, SIMILARITY = 0.2, 0.7  # P1 and P2
FITS = 0.5  # every value has at least this membership in the term that fits it best
CONDITIONS = 4  # in one rule
MOST_LEVELS = 30
