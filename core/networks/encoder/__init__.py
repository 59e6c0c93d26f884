"""The autoassociative network: non-linear principal components, and a perceptron chained to them."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .network import EncoderNetwork
    from .report import component_section, encoder_diagram, meaning_section
    from .trainer import EncoderTrainer
else:
    __getattr__ = late_imports(__name__)
