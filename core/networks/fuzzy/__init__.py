"""The growing hierarchical classifier, whose classes are described by fuzzy rules."""

from typing import TYPE_CHECKING

from ...runtime.late import late_imports

if TYPE_CHECKING:
    from .extension import Base
    from .network import FuzzyNetwork
    from .report import errors_section, rule_sections, unclassified_rows
    from .trainer import FuzzyTrainer
    from .wording import as_text, condition_columns, member_columns
else:
    __getattr__ = late_imports(__name__)
