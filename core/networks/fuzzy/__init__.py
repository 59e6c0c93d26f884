"""The growing hierarchical classifier, whose classes are described by fuzzy rules."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .errors import error_lines, errors_section, judged_sets, read_norm
    from .extension import Base
    from .network import FuzzyNetwork
    from .report import rule_lines, rule_sections, unclassified_rows
    from .trainer import FuzzyTrainer
    from .wording import Wording
else:
    __getattr__ = late_imports(__name__)
