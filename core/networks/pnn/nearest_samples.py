"""The samples nearest to a query as their user knows them: by their own values, and by the names of their features."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...data import Column, Predictors, class_column
from ...data.row_names import RowNames
from ...data.terms import CATEGORY, SEASON, YEAR
from ...model import Model
from ...numerics import Bools, Floats, Scaling
from ...report.accuracy import class_cells
from ...report.page import NOTHING, Element, ReportTable, Section, Verdict, number
from ...runtime import tr
from ...runtime.errors import shortened
from .explanation import MOST_PREDICTORS, Explanation
from .provenance import Provenance

MOST_NAMES = 5  # of the features that have one sample's values


@dataclass(frozen=True)
class SampleLayer:
    title: str
    names: RowNames
    provenance: Provenance

    @property
    def features(self) -> list[str]:
        """For each of the nearest samples; empty if none was found."""
        return [
            shortened([self.names.names[row] for row in origin.rows], MOST_NAMES, "; ")
            for origin in self.provenance.origins
        ]

    @property
    def doubt(self) -> Verdict | None:
        """Unless it is the layer of training."""
        found, sought = self.provenance.found, self.provenance.sought
        if found == sought:
            return None
        text = tr(
            "'{name}' is not the layer that the model was trained on, or it has changed since: of {sought} samples "
            "that were looked for by their values, it has {found}. A feature that is named may only be alike.",
            name=self.title,
            sought=sought,
            found=found,
        )
        return Verdict(text, "bad")


@dataclass(frozen=True)
class NearestSamples:
    model: Model
    explanation: Explanation
    layer: SampleLayer | None

    def section(self) -> Section:
        predictors, explanation, layer = self.model.predictors, self.explanation, self.layer
        nearest, cells = explanation.nearest, class_cells(self.model.classes)
        columns: list[tuple[str, Sequence[object]]] = [(tr("Rank"), [tr("Query"), *range(1, len(nearest) + 1)])]
        if layer:
            columns.append((layer.names.title, ["", *(names or tr("not found") for names in layer.features)]))
        columns.append((tr("Class"), ["", *(cells[label] for label in explanation.network.labels[nearest])]))
        raw, shown, words = self._raw(), self._shown(), range(1, len(columns))
        for source in shown:
            columns.append(_on_page(raw[source], predictors, predictors.firsts[source]))
        reading = [tr("The query and its nearest samples, in the predictors' own units.")]
        if len(shown) < len(raw):
            reading.append(
                tr(
                    "Of {total} predictors, these are the {count} in which they together stand out most from the other "
                    "samples. The table of the nearest samples (OUTPUT) has all.",
                    count=len(shown),
                    total=len(raw),
                )
            )
        if self._filled.any():
            reading.append(tr("A dash is a gap, which the model filled from the other values."))
        if not layer:
            reading.append(tr("A model holds no ids. To see which features these are, give its samples (SAMPLES)."))
        elif any(len(origin.rows) > 1 for origin in layer.provenance.origins):
            reading.append(tr("Features that have the same values cannot be told apart, and are named together."))
        blocks: list[Element] = [layer.doubt] if layer and layer.doubt else []
        table = ReportTable([title for title, _ in columns], list(zip(*(cells for _, cells in columns))), prose=words)
        return Section(tr("The nearest samples"), [*blocks, " ".join(reading), table])

    def columns(self) -> list[Column]:
        """The query has the rank 0, and the model's answer as its class."""
        explanation, nearest = self.explanation, self.explanation.nearest
        features = [names or None for names in self.layer.features] if self.layer else [None] * len(nearest)
        labels = np.append(explanation.label, explanation.network.labels[nearest])
        distances = np.append(np.nan, explanation.distances[nearest])
        return [
            Column("rank", int, range(len(labels))),
            Column("feature", str, [None, *features]),
            class_column("class", self.model.classes, labels),
            Column("distance", float, distances * explanation.network.sigma),
            Column("kernel", float, np.exp(-(distances**2) / 2)),
            *self._raw(),
        ]

    @property
    def _values(self) -> Floats:
        """(1 + samples, m), with the query first."""
        return np.vstack([self.explanation.asked.values, self.explanation.network.exemplars[self.explanation.nearest]])

    @property
    def _filled(self) -> Bools:
        """Of the samples' values, only their layer can tell."""
        filled = np.zeros(self._values.shape, bool)
        filled[0] = self.explanation.asked.missing[0]
        if self.layer:
            filled[1:] = [origin.filled for origin in self.layer.provenance.origins]
        return filled

    def _raw(self) -> list[Column]:
        values, predictors = np.where(self._filled, np.nan, self._values), self.model.predictors
        return [_decoded(predictors, source, values) for source in range(len(predictors.firsts))]

    def _shown(self) -> list[int]:
        """Of many bands and fields, those in which the query and its samples are unusual in the same way."""
        scores = Scaling.z_score(self.explanation.network.exemplars)(self._values)
        shared = np.bincount(self.model.predictors.sources, scores[0] * scores[1:].mean(axis=0))
        return sorted(np.argsort(-shared, kind="stable")[:MOST_PREDICTORS].tolist())


def _on_page(column: Column, predictors: Predictors, first: int) -> tuple[str, list[str]]:
    """The heading and the cells of a band or field, whose `first` predictor is given."""
    name = predictors.source_captions[first]
    if column.kind is str:
        return name, [cell or NOTHING for cell in column.cells]
    title = tr("{name}, day of the year", name=name) if column.kind is int else predictors.captions[first]
    return title, [number(cell, 6) for cell in column.cells]


def _decoded(predictors: Predictors, source: int, values: Floats) -> Column:
    """One band or field from its terms: a number, the name of a category, or the day of the year from 1."""
    places = np.flatnonzero(np.equal(predictors.sources, source))
    title, terms, own = predictors.titles[places[0]], [predictors.terms[place] for place in places], values[:, places]
    if terms[0].kind == CATEGORY:  # a filled gap has a share of each
        return Column(title, str, [terms[row.argmax()].level if row.max() == 1 else None for row in own])
    if [term.kind for term in terms] == list(SEASON):
        days = np.arctan2(own[:, 1], own[:, 0]) % (2 * np.pi) * YEAR / (2 * np.pi)
        return Column(title, int, [None if math.isnan(day) else round(day) + 1 for day in days])
    return Column(predictors.names[places[0]], float, own[:, 0])
