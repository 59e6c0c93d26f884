"""The choices that the selection of predictors offers."""

from __future__ import annotations

from ..runtime.choices import Choice

SEARCHES = 20  # short ones, which vote
SHORTER = 5  # times fewer masks, generations and samples in each than in a single search


class SelectionRule(Choice):
    INDICATORS = 0, "Likely indicators, and what most searches choose"
    ONE_SEARCH = 1, "The best combination of one search, as published"
