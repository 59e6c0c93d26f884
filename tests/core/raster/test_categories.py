"""Category names and attribute tables, as other programs write them."""

from pathlib import Path

import numpy as np
import pytest
import rasterio.shutil

from pnn_classifier.core.raster.categories import Category, write_categories
from pnn_classifier.core.raster.file import RasterFile
from pnn_classifier.core.raster.source import Source

from support import on_each_library, write_raster

pytestmark = on_each_library
OURS = [Category(-3, "Лес <b> & 'bog'", (0, 90, 0)), Category(0, "sand", (250, 240, 1)), Category(7, "", (1, 2, 3))]


def categories(path, band=1):
    return RasterFile(Source(str(path))).categories(band)


def described(folder, content, band=1):
    path = write_raster(folder / "a.tif", np.ones((2, 3, 3), "uint8"))
    sidecar = f'<PAMDataset><PAMRasterBand band="{band}">{content}</PAMRasterBand></PAMDataset>'
    Path(f"{path}.aux.xml").write_text(sidecar, encoding="utf-8")
    return path


def table(columns, rows, attributes=""):
    """Each column is its name and type. None has a usage."""
    fields = "".join(
        f'<FieldDefn index="{place}"><Name>{name}</Name><Type>{kind}</Type><Usage>0</Usage></FieldDefn>'
        for place, (name, kind) in enumerate(columns.items())
    )
    cells = "".join(
        f'<Row index="{place}">{"".join(f"<F>{cell}</F>" for cell in row)}</Row>' for place, row in enumerate(rows)
    )
    return f"<GDALRasterAttributeTable {attributes}>{fields}{cells}</GDALRasterAttributeTable>"


@pytest.mark.parametrize("under_a_vrt", [False, True])
def test_what_we_write_is_read_back(tmp_path, under_a_vrt):
    path = write_raster(tmp_path / "a.tif", np.ones((3, 3), "int16"))
    write_categories(path, OURS)
    rasterio.shutil.copy(path, tmp_path / "a.vrt", driver="VRT")
    assert categories(tmp_path / "a.vrt" if under_a_vrt else path) == OURS


def test_each_band_has_its_own_names(tmp_path):
    path = described(tmp_path, "<CategoryNames><Category/><Category>clay</Category></CategoryNames>", band=2)
    assert (categories(path, 1), categories(path, 2)) == ([], [Category(1, "clay", ())])


def test_columns_without_usages_are_known_by_their_names(tmp_path):
    columns = {"VALUE": 0, "COUNT": 1, "NOTE": 2, "LC_NAME": 2, "RED": 1, "GREEN": 1, "BLUE": 1}
    path = described(tmp_path, table(columns, [(11, 5, "", "water", 0, 0.2, 1), (41, 4, "old", "forest", 0, 1, 0)]))
    assert categories(path) == [Category(11, "water", (0, 51, 255)), Category(41, "forest", (0, 255, 0))]


def test_without_a_column_of_codes_the_rows_are_counted(tmp_path):
    path = described(tmp_path, table({"Class_Names": 2}, [["bog"], ["fen"]], 'Row0Min="1" BinSize="1"'))
    assert categories(path) == [Category(1, "bog", ()), Category(2, "fen", ())]


def test_a_histogram_describes_no_categories(tmp_path):
    assert categories(described(tmp_path, table({"Histogram": 1}, [[0], [9]], 'Row0Min="0" BinSize="1"'))) == []


def test_a_vrt_of_raw_bands_gives_its_names_and_leaves_the_working_folder_alone(tmp_path, monkeypatch):
    (tmp_path / "bands.raw").write_bytes(bytes(9))
    (tmp_path / "a.vrt").write_text(
        '<VRTDataset rasterXSize="3" rasterYSize="3"><VRTRasterBand dataType="Byte" subClass="VRTRawRasterBand">'
        '<SourceFilename relativeToVRT="1">bands.raw</SourceFilename>'
        "<CategoryNames><Category>clay</Category></CategoryNames></VRTRasterBand></VRTDataset>"
    )
    (working := tmp_path / "working").mkdir()
    monkeypatch.chdir(working)
    assert categories(tmp_path / "a.vrt") == [Category(0, "clay", ())]
    assert list(working.iterdir()) == []
