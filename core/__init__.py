"""The methods, in plain Python: nothing in here knows QGIS or Qt.

Below is what the algorithms and the estimators reach late, as `core.<name>`.
"""

from typing import TYPE_CHECKING

from .runtime.late import late_imports

if TYPE_CHECKING:
    from .data.abundance import abundance_columns, as_needed, diversity_columns
    from .data.classes import Classes
    from .data.community import wide_community
    from .data.field_values import predictor_values
    from .data.long_form import gather
    from .data.predictors import Predictors
    from .data.samples import Task
    from .model.answers import AnsweredRows, Queries, Rejection, answer_columns
    from .model.file import load_model
    from .model.kinds import kind_of, rivals
    from .model.model import Model, train
    from .model.priors import read_priors
    from .raster.assessment import assess, disagreement_legend
    from .raster.captions import band_captions
    from .raster.change import map_change
    from .raster.classmap import Legend
    from .raster.coverage import coverage, view_map
    from .raster.filters import Filter
    from .raster.finishing import smooth_map
    from .raster.float_outputs import FLOAT_OUTPUTS, VALUES
    from .raster.footprints import as_on_grid, in_longitudes_of
    from .raster.grid import Grid
    from .raster.mapping import MapOptions, Mapper, map_raster
    from .raster.masks import Mask, MaskRaster
    from .raster.merging import read_merger
    from .raster.probability_sample import draw_sample
    from .raster.queries import queries_under, query_at, rows_under
    from .raster.raster import ComputedRaster
    from .raster.reader import PredictorReader
    from .raster.reading import Reading
    from .raster.scenes import drawn_pixels, match_scene, note_novelty
    from .raster.source import Source, web_layer
    from .raster.stack import Stack
    from .raster.suggestions import suggest
    from .raster.training import raster_samples
    from .raster.vicinity import with_vicinity
    from .report.assessment import assessment_methods, assessment_sections, assessment_verdict
    from .report.comparison import comparison_methods, comparison_sections, ranking_verdict
    from .report.independent import score_findings, score_section, score_verdicts, table_sections
    from .report.logarithm import logarithm_section
    from .report.map_methods import finishing_methods, map_methods, scoring_method
    from .report.page import Verdict
    from .report.selection import ranking_section, search_sections, selected_section, selection_verdict
    from .report.training import sample_sections
    from .report.training_methods import validation_methods
    from .validation.allocation import allocate_count, allocate_precision, expected_margin
    from .validation.comparison import compare
    from .validation.coverage import MapView
    from .validation.schemes import Scheme, validate
    from .validation.selection import SelectingTrainer, beside_all_predictors
    from .validation.tables import area_columns, comparison_columns
else:
    __getattr__ = late_imports(__name__)
