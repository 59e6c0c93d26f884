"""The multilayer perceptron (Shitikov, Zinchenko and Golovatyuk 2002)."""

from .network import PerceptronNetwork
from .trainer import PerceptronTrainer

__all__ = ["PerceptronNetwork", "PerceptronTrainer"]
