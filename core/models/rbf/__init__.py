"""The radial basis function (RBF) network."""

from .network import RBFNetwork
from .trainer import RBFTrainer

__all__ = ["RBFNetwork", "RBFTrainer"]
