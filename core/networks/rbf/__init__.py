"""The radial basis function (RBF) network."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .given import given_centres, given_radii
    from .network import RBFNetwork
    from .report import network_sections, unit_columns
    from .trainer import RBFTrainer
else:
    __getattr__ = late_imports(__name__)
