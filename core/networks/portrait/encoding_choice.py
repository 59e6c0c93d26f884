"""Which encoding each predictor gets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np

from ...data import Predictors, Samples
from ...data.cells import name_key
from ...runtime import Feedback, InputError, listing
from ...runtime.lists import read_words
from .settings import Encoding

SELDOM = 0.05  # an index may be 0 in an odd sample, and that does not make it a taxon


def read_encodings(named: Mapping[Encoding, Sequence[str]], predictors: Predictors) -> dict[str, Encoding]:
    """By the titles of the bands and fields named for each. A comma separates too, unless it is part of a name."""
    spellings = (*zip(predictors.source_captions, predictors.titles), *zip(predictors.titles, predictors.titles))
    titles, encodings = {name_key(name): title for name, title in spellings}, dict[str, Encoding]()
    for encoding, texts in named.items():
        for name in (name for text in texts for name in ([text] if name_key(text) in titles else read_words(text))):
            if name_key(name) not in titles:
                raise InputError(
                    "An encoding was given for '{name}', which is not among the predictors: {names}.",
                    name=name.strip(),
                    names=listing(dict.fromkeys(predictors.titles), 20),
                )
            if encodings.setdefault(titles[name_key(name)], encoding) is not encoding:
                raise InputError("Two encodings were given for '{name}'. Keep one.", name=name.strip())
    return encodings


def encodings_of(samples: Samples, usual: Encoding, named: Mapping[str, Encoding], feedback: Feedback) -> list[int]:
    """What has no absences gets intervals in place of presence, as do the indices beside the species in the book."""
    titles, values = samples.predictors.titles, samples.values
    wanted = np.array([named.get(title, usual) for title in titles])
    are_taxa = (values.min(axis=0) == 0) & ((values == 0).mean(axis=0) >= SELDOM)
    # The user's word holds, unless it would leave nothing of the predictor.
    is_meant = np.array([title in named for title in titles]) & (values > 0).any(axis=0) & (values <= 0).any(axis=0)
    indices = (wanted == Encoding.PRESENCE) & ~are_taxa & ~is_meant
    feedback.tally(
        "Predictors cut into intervals, because they are seldom or never 0, or can be negative, so that their presence "
        "says nothing: {count} ({names}).",
        indices.sum(),
        names=listing(compress(samples.predictors.captions, indices), 20),
    )
    encodings: list[int] = np.where(indices, Encoding.INTERVALS, wanted).tolist()
    return encodings
