"""The generalized portrait: the plane that separates favourable samples from the rest by the widest gap."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .network import PortraitNetwork
    from .profile import Stations, read_grades
    from .report import (
        dropped_section,
        grades_section,
        index_columns,
        plane_section,
        profile_columns,
        profile_section,
        training_accuracy,
        weight_columns,
        weights_section,
    )
    from .sides import evident_side, read_sides
    from .trainer import PortraitTrainer
else:
    __getattr__ = late_imports(__name__)
