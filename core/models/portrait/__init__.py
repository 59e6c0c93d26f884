"""The generalized portrait: the plane that separates favourable samples from the rest by the widest gap."""

from .network import PortraitNetwork
from .trainer import PortraitTrainer, two_sides

__all__ = ["PortraitNetwork", "PortraitTrainer", "two_sides"]
