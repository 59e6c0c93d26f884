"""Samples and their task, classes, predictors, tables and hold-outs."""

from typing import TYPE_CHECKING

from ..runtime.late import late_imports

if TYPE_CHECKING:
    from .classes import LARGEST_CODE, NO_CLASS, Classes, read_labels
    from .colours import PALETTE, UNCLASSIFIED, class_colours, hex_colour, rgb
    from .columns import Column, class_column, float_columns, refusal_name
    from .geometry import Part
    from .holdout import Holdout, observation_counts, spread, subsample
    from .predictors import STOCK_FILL, Predictors, band_titles
    from .preparation import note_constant, ready_to_train
    from .samples import Samples, Scene, Task, note_cap, refuse_ids, require_size
    from .streams import Stream
    from .surroundings import Surroundings
    from .tables import Table, is_blank
    from .vicinity import Corners, Outlook, Vicinity
else:
    __getattr__ = late_imports(__name__)
