"""The multilayer perceptron (Shitikov, Zinchenko and Golovatyuk 2002)."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .criteria import SquaredError
    from .descent import Objective
    from .layers import DenseLayer, DenseLayers, flattened, forward, random_layers
    from .network import SCHEMA, PerceptronNetwork
    from .report import hidden_tiers, layout, perceptron_diagram, perceptron_sections
    from .schedule import Schedule, control_set
    from .settings import CONTROL_SHARE, HIDDEN_SIZE, Activation, Method
    from .trainer import PerceptronTrainer
else:
    __getattr__ = late_imports(__name__)
