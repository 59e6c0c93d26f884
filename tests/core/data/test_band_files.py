"""Band files, known again by their names."""

import pytest

from pnn_classifier.core.data.band_files import distinguishing_words, in_trained_order


@pytest.mark.parametrize(
    ("trained", "offered", "order"),
    [
        ("ndvi_2019 ndvi_2020", "ndvi_2020 ndvi_2019", [1, 0]),
        ("ndvi_2019 ndvi_2020", "ndvi_2020 ndvi_2021", [0, 1]),
        ("2019_B4 2019_B8 2020_B4 2020_B8", "2020_B8 2020_B4 2021_B4 2021_B8", [1, 0, 2, 3]),
        ("lsat_2000_10 lsat_2000_20 lsat_2000_30", "lsat_2004_30 lsat_2004_20 lsat_2004_10", [2, 1, 0]),
        ("a_red a_nir dem", "srtm b_nir b_red", [2, 1, 0]),
        ("one two", "three four", [0, 1]),
    ],
)
def test_files_are_reordered_only_where_their_names_settle_it(trained, offered, order):
    assert in_trained_order(*(distinguishing_words(names.split()) for names in (trained, offered))) == order
