"""What the preview can show. It imports nothing heavy."""

from __future__ import annotations

from ..runtime.choices import Choice


class Shown(Choice):
    CLASSES = 0, "Classes"
    CONFIDENCE = 1, "Confidence"
    NOVELTY = 2, "Novelty"
