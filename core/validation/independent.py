"""A trained model judged on samples that are simply answered: its own, or an independent test set."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..data import NO_CLASS
from ..data.gaps import Completed
from ..model import Model
from ..numerics import Floats, Ints
from ..runtime import Feedback, InputError
from .accuracy import Accuracy


def accuracy_on(model: Model, values: Floats, truth: Ints) -> Accuracy:
    answers = np.asarray(model.network.predict(values).labels)
    return Accuracy(truth, answers, np.arange(len(truth)), len(model.classes))


def accuracy_on_test(model: Model, rows: Completed, labels: Sequence[object], feedback: Feedback) -> Accuracy:
    """`labels` are as the user wrote them."""
    truth = np.array(list(map(model.classes.find, labels)), np.int64)
    usable = (truth != NO_CLASS) & rows.valid
    if not usable.any():
        raise InputError("No test sample has both enough values and one of the model's classes.")
    feedback.tally(
        "Test samples left out because too much is missing or the model lacks their class: {count}.", (~usable).sum()
    )
    return accuracy_on(model, rows.values[usable], truth[usable])
