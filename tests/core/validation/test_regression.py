"""The figures of error for numbers."""

import numpy as np
import pytest

from pnn_classifier.core.validation.regression import Errors


def test_the_error_figures_skip_zeros_and_have_no_r2_for_a_constant():
    errors = Errors(np.array([[0, 0.1], [2, 0.1], [-4, 0.1]]), np.array([[1, 0.1], [1, 0.1], [-5, 0.4]]))
    assert errors.mae == pytest.approx([1, 0.1])
    assert errors.relative == pytest.approx([0.375, 1])
    assert np.isnan(errors.r2).tolist() == [False, True]
