"""The probabilistic neural network: its formula, the choice of widths, and fast labelling."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .explanation import Explanation, explanation_sections
    from .given import trainer_for
    from .methods import sigma_methods
    from .network import PNNNetwork
    from .report import kernel_sections, sigma_columns, sigma_sections
    from .revision import with_exemplars
    from .scene_report import scene_findings, scene_section
    from .trainer import PNNTrainer
else:
    __getattr__ = late_imports(__name__)
