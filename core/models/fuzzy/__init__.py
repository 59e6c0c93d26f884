"""The growing hierarchical classifier, whose classes are described by fuzzy rules."""

from .network import FuzzyNetwork
from .trainer import FuzzyTrainer

__all__ = ["FuzzyNetwork", "FuzzyTrainer"]
