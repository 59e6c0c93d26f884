"""A trained model judged on samples that are simply answered: its own, or an independent test set."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import NO_CLASS
from ..model import Model
from ..numerics import Floats, Ints
from ..runtime import Feedback, InputError
from .accuracy import Accuracy


def accuracy_on(model: Model, values: Floats, truth: Ints) -> Accuracy:
    answers = np.asarray(model.network.predict(values).labels)
    return Accuracy(truth, answers, np.arange(len(truth)), len(model.classes))


def accuracy_on_test(model: Model, values: Floats, labels: Sequence[object], feedback: Feedback) -> Accuracy:
    """`values` have NaN where they are missing, and `labels` are as the user wrote them."""
    truth = np.array(list(map(model.classes.find, labels)), np.int64)
    usable = (truth != NO_CLASS) & ~np.isnan(values.sum(axis=1))
    if not usable.any():
        raise InputError("No test sample has both all its values and one of the model's classes.")
    feedback.tally(
        "Test samples left out because a value is missing or the model lacks their class: {count}.", (~usable).sum()
    )
    return accuracy_on(model, values[usable], truth[usable])
