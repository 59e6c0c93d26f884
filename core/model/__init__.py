"""The interface of all networks, the model that holds one, and its file."""

from typing import TYPE_CHECKING

from ..runtime.late import late_imports

if TYPE_CHECKING:
    from .context import Context
    from .interface import Bounds, Network, Prediction, Trainer, winners
    from .logarithm import Logarithm, in_own_units, with_logarithms
    from .model import Model, Setting, train
    from .schema import BOUNDS, CONTEXT, LOGARITHM, SCALING, Maybe, Record
else:
    __getattr__ = late_imports(__name__)
