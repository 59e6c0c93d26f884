"""Lessons, drafts and the studio, on a landscape whose map needs the surroundings."""

import time

import numpy as np
import pytest
import rasterio

from pnn_classifier.core import MapOptions, Mapper, Source
from pnn_classifier.core.data import Part
from pnn_classifier.core.live import easel
from pnn_classifier.core.live.easel import Easel, View
from pnn_classifier.core.live.labelling import Labelling
from pnn_classifier.core.live.lesson import Lesson
from pnn_classifier.core.live.settings import Shown
from pnn_classifier.core.live.studio import Studio
from pnn_classifier.core.raster.window import Window
from pnn_classifier.core.runtime import Feedback

from support import Landscape, point

WHOLE = View(Window(0, 0, 301, 263), 10**6, Shown.CLASSES)


def labelling(land, cells, names=None):
    def parts(rows, _):
        return [Part(row, tuple(point(*cells[row])["coordinates"])) for row in rows]

    names = names or [int(land.truth[cell]) for cell in cells]
    return Labelling("code", names, [str(cell).encode() for cell in cells], parts)


def learned(land, cells):
    return Lesson.learned(labelling(land, cells), [Source(str(land.raster))], Feedback())


def mapped(lesson, window=WHOLE.window):
    with lesson.reader:
        return Mapper(lesson.model, lesson.reader, MapOptions()).codes(window)


@pytest.fixture(scope="module")
def land(tmp_path_factory):
    land = Landscape(tmp_path_factory.mktemp("land"), river=3)
    land.cells = land.middles()
    land.lesson = learned(land, land.cells)
    assert land.lesson.model.network.context
    return land


def test_a_revised_lesson_is_near_the_one_that_is_learned_anew(land):
    revised = learned(land, land.cells[::2]).revised(labelling(land, land.cells), Feedback())
    assert len(revised.samples) == len(land.cells) and not revised.is_final
    assert np.mean(mapped(revised) == mapped(land.lesson)) > 0.93


def test_a_revision_takes_in_new_erased_and_renamed_classes(land):
    rivers = land.truth == 4
    without = land.lesson.revised(labelling(land, land.cells[:90]), Feedback())
    assert 4 not in mapped(without)
    names = [{1: "c", 2: "b", 3: "a", 4: "d"}[land.truth[cell]] for cell in land.cells]
    again = mapped(without.revised(labelling(land, land.cells, names), Feedback()))
    assert np.mean(again[rivers] == 4) > 0.8 and np.mean(again[land.truth == 1] == 3) > 0.8


@pytest.fixture
def drafts(monkeypatch):
    """The landscape counts as large."""
    for name, size in {"WINDOW_PIXELS": 4000, "PASSING_DRAFT": 9000, "LASTING_DRAFT": 9000}.items():
        monkeypatch.setattr(easel, name, size)


@pytest.mark.usefixtures("drafts")
def test_a_draft_comes_first_and_then_the_exact_map_wherever_the_view_moves(land):
    painter, fewer = Easel(), land.lesson.revised(labelling(land, land.cells[5:]), Feedback())
    for lesson, window in (
        (land.lesson, (7, 9, 200, 150)),
        (land.lesson, (90, 50, 211, 213)),
        (fewer, (80, 40, 150, 170)),
    ):
        view = View(Window(*window), 10**6, Shown.CLASSES)
        codes = [picture.images["labels"] + 1 for picture in painter.pictures(lesson, view, Feedback())]
        exact = mapped(lesson, view.window)
        valid = exact < 255
        assert 0.85 < np.mean(codes[-2][valid] == exact[valid]) < 1 and (codes[-1][valid] == exact[valid]).all()


@pytest.mark.usefixtures("drafts")
def test_a_view_far_out_is_a_lattice_of_the_map(land, monkeypatch):
    monkeypatch.setattr(easel, "MOST_SHARP", 0)
    *_, picture = Easel().pictures(land.lesson, View(WHOLE.window, 1000, Shown.NOVELTY), Feedback())
    exact = mapped(land.lesson)[1::3, 1::3]
    assert picture.lattice.step == 3 and np.mean(picture.images["labels"][:, :100] + 1 == exact) > 0.85
    assert 0 < np.nanmedian(picture.images["novelty"]) < 1


def until(condition):
    end = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < end
        time.sleep(0.01)


def test_after_a_flood_of_edits_the_studio_settles_on_the_last(land, tmp_path):
    studio = Studio([Source(str(land.raster))], tmp_path, lambda: None)
    try:
        for count in (0, 20, *range(95, 121), 10, 120):
            studio.follow(lambda _, count=count: labelling(land, land.cells[:count]), WHOLE)
            time.sleep(0.02)
        until(lambda: studio.is_settled and studio.guidances[0] and studio.guidances[0].labelling is studio.labelling)
        with rasterio.open(studio.frame.path) as frame:
            assert (frame.read(1) == mapped(land.lesson)).all() and studio.error is None
        lesson = studio.lesson
        studio.follow(lambda _: labelling(land, land.cells[::-1]), WHOLE)  # as saving may reorder them
        until(lambda: studio.is_settled)
        assert studio.lesson is lesson
        studio.follow(lambda _: labelling(land, land.cells[:5]), WHOLE)
        until(lambda: studio.is_painted)
        assert studio.frame is None
    finally:
        studio.close()


def test_three_labels_give_a_map_of_both_classes(scene):
    cells = [(5, 5), (25, 12), (20, 50)]
    lesson = Lesson.learned(labelling(scene, cells), [Source(str(scene.raster))], Feedback())
    clear = scene.truth != 2
    assert (mapped(lesson)[clear] == scene.truth[clear]).all()
