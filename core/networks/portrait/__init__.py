"""The generalized portrait: the plane that separates favourable samples from the rest by the widest gap."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .encoding_choice import read_encodings
    from .network import PortraitNetwork
    from .notes import note_sides
    from .profile import Stations, read_grades
    from .report import (
        dropped_section,
        grades_section,
        index_columns,
        plane_section,
        profile_columns,
        profile_section,
        training_accuracy,
    )
    from .sides import evident_side, read_sides
    from .trainer import PortraitTrainer
    from .transitional import transitional_samples, with_transitional
    from .weights import weight_columns, weights_section
else:
    __getattr__ = late_imports(__name__)
