"""The groups of parameters, each with the one reader of its values. Their names are public, and fixed."""

from . import inputs, mapping, models, pnn, results, samples, validation
from .definitions import (
    Definition,
    advanced,
    choice,
    explained,
    field,
    file_output,
    integer,
    is_advanced,
    layer,
    number,
    pairs,
    raster,
    raster_output,
    switch,
    table_output,
    text,
)
from .entries import ParameterEntry
from .order import arranged
from .preselection import preselect
from .values import Values
