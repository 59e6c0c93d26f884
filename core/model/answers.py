"""A model's answers as the user gets them: without the rejected ones, and as the columns of a table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from ..data import Column, class_column, float_columns
from ..data.gaps import Completed
from ..numerics import Array, Bools, Floats, chunks
from ..runtime import Feedback, listing
from .interface import Network, Prediction
from .model import Model
from .novelty import UNSEEN

FEWEST_FOR_SCALE = 20  # a few odd rows may be just what the user wants to ask about
MOST_FOR_SCALE = 2**16  # so many are drawn from a longer table
BATCH_ROWS, STEP_ROWS = 2**14, 500  # whose novelty is found together, and that are answered together


@dataclass(frozen=True)
class Queries(Completed):
    priors: Floats | None = None  # (n, K) from their surroundings, if they lie on a raster and the model asks

    @classmethod
    def of(cls, rows: Completed) -> Queries:
        return cls(**vars(rows))

    def answered_by(self, network: Network) -> Prediction:
        return network.given(self.priors).predict(self.values).doubting(self.lost)


@dataclass(frozen=True)
class Rejection:
    """Which answers the user would rather see as "unclassified"."""

    min_confidence: float = 0.0
    novel: bool = False

    def apply(self, answer: Prediction, novelty: Array | None) -> Prediction:
        """A rejected answer loses its class and its numbers, and keeps its probabilities."""
        unsure = self.min_confidence and answer.confidence is not None and answer.confidence < self.min_confidence
        rejected = np.logical_or(unsure, self.novel and novelty is not None and novelty > 1)
        if not rejected.any():
            return answer
        values = None if answer.values is None else np.where(rejected[:, None], np.nan, answer.values)
        return replace(answer.refusing(rejected), values=values)


def answers(network: Network, rows: Queries, feedback: Feedback) -> Prediction:
    """For every row. One that is not valid gets NO_CLASS and NaN."""
    asked = np.flatnonzero(rows.valid)
    answer = rows[:0].answered_by(network).spread_over(asked[:0], len(rows.valid))  # blank, to be filled
    for part, _ in feedback.each(chunks(len(asked), STEP_ROWS)):
        given = rows[asked[part]].answered_by(network)
        for name, whole in vars(answer).items():
            if whole is not None:
                whole[asked[part]] = getattr(given, name)
    return answer


@dataclass(frozen=True)
class AnsweredRows:
    prediction: Prediction
    novelty: Floats
    answered: Bools

    @classmethod
    def of(
        cls, model: Model, rows: Queries, rejection: Rejection, check_scale: bool, feedback: Feedback
    ) -> AnsweredRows:
        asked = np.flatnonzero(rows.valid)
        _note_gaps(model, rows, feedback)
        if check_scale and len(asked) >= FEWEST_FOR_SCALE:
            judged = np.sort(np.random.default_rng(0).permutation(asked)[:MOST_FOR_SCALE])
            model.novelty.require_scale(rows.values[judged], model.predictors)
        if rejection.min_confidence:
            model.require_probabilities()
        novelty = np.where(rows.unseen, UNSEEN, np.nan)
        for part, progress in feedback.part(0, 0.2).each(chunks(len(asked), BATCH_ROWS)):
            novelty[asked[part]] = model.novelty.of_rows(rows[asked[part]], progress)
        return cls(rejection.apply(answers(model.network, rows, feedback.part(0.2, 1)), novelty), novelty, rows.valid)

    def columns(self, model: Model) -> list[Column]:
        answer, columns = self.prediction, []
        if answer.labels is not None:
            columns.append(class_column("predicted", model.classes, answer.labels, self.answered))
        if answer.probabilities is not None and answer.confidence is not None:
            columns.append(Column("confidence", float, answer.confidence))
            columns += float_columns(model.classes.names, answer.probabilities, "p_")
        if answer.values is not None:
            columns += float_columns(model.network.value_names, answer.values)
        return [*columns, Column("novelty", float, self.novelty)]


def answer_columns(
    model: Model, rows: Queries, rejection: Rejection, check_scale: bool, feedback: Feedback
) -> list[Column]:
    return AnsweredRows.of(model, rows, rejection, check_scale, feedback).columns(model)


def _note_gaps(model: Model, rows: Queries, feedback: Feedback) -> None:
    gaps = rows.missing[rows.valid & (rows.lost > 0)]
    feedback.tally("Rows that get no answer because too much is missing: {count}.", np.count_nonzero(~rows.valid))
    feedback.tally(
        "Rows whose missing values were filled from their other values: {count}. The gaps are in {names}.",
        len(gaps),
        names=listing(dict.fromkeys(compress(model.predictors.titles, gaps.any(axis=0)))),
    )
    feedback.tally(
        "Rows with a category that no sample had, which counts as a gap and as novel: {count}.",
        np.count_nonzero(rows.unseen),
    )
