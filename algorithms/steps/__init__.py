"""The steps that algorithms are made of. Each reads parameters and layers, calls `core`, and writes what it gives."""

from typing import TYPE_CHECKING

from ...core.runtime.late import late_imports

if TYPE_CHECKING:
    from .labels import read_reference
    from .mapping import open_classmap, open_for_model, write_map
    from .masks import read_mask
    from .methods import data_methods, grid_method, seed_method
    from .queries import read_queries
    from .reports import training_methods, write_report, write_training_report
    from .run import Run
    from .samples import TrainingData, name_rows, name_sample_rows, read_samples, write_samples
    from .testing import read_test_set, score_table, tell_score
    from .training import Training, set_accuracy, set_errors, train_and_validate, write_model
else:
    __getattr__ = late_imports(__name__)
