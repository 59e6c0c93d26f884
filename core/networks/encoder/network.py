"""The trained encoder."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from ...model import Network, Prediction, Record
from ...numerics import Array, Floats
from ...runtime import Feedback
from .. import perceptron
from ..perceptron import PerceptronNetwork


@dataclass(frozen=True)
class EncoderNetwork(Network):
    """Its values are the components. With a classifier, it gives classes too."""

    REFITS_AGREE = False  # each finds axes of its own

    encoder: PerceptronNetwork
    classifier: tuple[PerceptronNetwork, ...] = ()  # one or none; its inputs are the components

    def __post_init__(self) -> None:
        if (
            not self.encoder.names
            or len(self.classifier) > 1
            or any(head.names or len(head.scaling.offset) != len(self.encoder.names) for head in self.classifier)
        ):
            raise ValueError("the encoder and its classifier do not agree")

    @property
    def value_names(self) -> tuple[str, ...]:
        return self.encoder.names

    def predict(self, values: Floats) -> Prediction:
        encoded = self.encoder.predict(values)
        return replace(self._chain.predict(values), values=encoded.values) if self.classifier else encoded

    def predict_pixels(self, pixels: Array, probabilities: bool, feedback: Feedback) -> Prediction:
        encoded = self.encoder.predict_pixels(pixels, False, feedback.part(0, 0.4))
        if not self.classifier:
            return encoded
        return replace(self._chain.predict_pixels(pixels, probabilities, feedback.part(0.4, 1)), values=encoded.values)

    @cached_property
    def _chain(self) -> PerceptronNetwork:
        """Both as one perceptron, whose fast path then bounds the rounding from end to end."""
        [head] = self.classifier
        layers = (*self.encoder.layers, head.layers[0].after(head.scaling), *head.layers[1:])
        return replace(head, scaling=self.encoder.scaling, layers=layers)


SCHEMA = Record(EncoderNetwork, encoder=perceptron.SCHEMA, classifier=[perceptron.SCHEMA])
