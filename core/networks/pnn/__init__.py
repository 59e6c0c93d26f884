"""The probabilistic neural network: its formula, the choice of widths, and fast labelling."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .boundary import boundary_section
    from .explanation import Explanation, explanation_methods, explanation_sections
    from .given import trainer_for
    from .methods import sigma_methods
    from .nearest_samples import NearestSamples, SampleLayer
    from .network import PNNNetwork
    from .provenance import Provenance, pixels_as_samples, rows_as_samples
    from .report import kernel_sections, sigma_columns, sigma_sections
    from .revision import with_exemplars
    from .scene_report import scene_findings, scene_section
    from .trainer import PNNTrainer
else:
    __getattr__ = late_imports(__name__)
