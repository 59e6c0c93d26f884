"""The `Library` of GDAL's own bindings.

Whether they raise exceptions is a setting of all QGIS, which is not ours to change. So their answers are checked too.
Pixels pass as bytes, which needs no `gdal_array` built for this very numpy.
"""

from __future__ import annotations

import struct
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from osgeo import gdal, ogr, osr

from ...numerics import Array, Floats
from ..window import Window
from .interface import BandHeader, Palette, RasterError, RasterHeader, Shape, Transform, gdal_type

_configure = getattr(gdal, "SetThreadLocalConfigOption", gdal.SetConfigOption)  # GDAL 3.3 has only the second


@contextmanager
def using(settings: Mapping[str, str]) -> Iterator[None]:
    with ExitStack() as undo:
        for name, value in settings.items():
            _configure(name, value)
            undo.callback(_configure, name, None)
        gdal.PushErrorHandler("CPLQuietErrorHandler")
        undo.callback(gdal.PopErrorHandler)
        try:
            yield
        except RuntimeError as error:
            traceback.clear_frames(error.__traceback__)  # they would keep the file open
            raise RasterError(str(error)) from error


def _given(answer: Any) -> Any:
    if answer is None:
        raise RasterError(gdal.GetLastErrorMsg())
    return answer


def _succeeded(status: int) -> None:
    if status:
        raise RasterError(gdal.GetLastErrorMsg())


def _dtype(band: Any) -> str:
    if gdal.DataTypeIsComplex(band.DataType):
        return "complex"
    if band.DataType == gdal.GDT_Byte:  # before GDAL 3.7, signed bytes have no type of their own
        return "int8" if band.GetMetadata("IMAGE_STRUCTURE").get("PIXELTYPE") == "SIGNEDBYTE" else "uint8"
    return str(gdal.GetDataTypeName(band.DataType).lower())


class OsgeoFile:
    def __init__(self, path: str, dataset: Any) -> None:
        self._path, self._dataset = path, _given(dataset)

    def _band(self, number: int) -> Any:
        return self._dataset.GetRasterBand(number)

    def header(self) -> RasterHeader:
        file = self._dataset
        bands = [
            BandHeader(
                band.GetDescription(),
                _dtype(band),
                band.GetNoDataValue(),
                1.0 if band.GetScale() is None else band.GetScale(),
                band.GetOffset() or 0.0,
                band.GetColorInterpretation() == gdal.GCI_AlphaBand,
                band.GetMaskFlags(),
            )
            for band in map(self._band, range(1, file.RasterCount + 1))
        ]
        return RasterHeader(
            self._path,
            file.GetDriver().ShortName,
            file.GetFileList() or [],
            file.RasterXSize,
            file.RasterYSize,
            Transform.from_gdal(file.GetGeoTransform()),
            file.GetProjection(),
            bool(file.GetGCPCount() or self.tags("RPC")),
            dict(enumerate(bands, 1)),
        )

    def block(self) -> tuple[int, int]:
        wide, tall = self._band(1).GetBlockSize()
        return tall, wide

    def palette(self) -> Palette:
        if self._band(1).GetColorInterpretation() != gdal.GCI_PaletteIndex:
            return {}
        table = self._band(1).GetColorTable() or gdal.ColorTable()
        return {value: table.GetColorEntry(value) for value in range(table.GetCount())}

    def tags(self, domain: str = "", band: int = 0) -> dict[str, str]:
        return dict((self._band(band) if band else self._dataset).GetMetadata(domain))

    def tag(self, name: str, domain: str, band: int) -> str | None:
        value: str | None = self._band(band).GetMetadataItem(name, domain)
        return value

    def as_vrt(self) -> str:
        # A copy of a VRT would look for its raw bands in the working folder, and create them there.
        vrt = self._dataset
        if vrt.GetDriver().ShortName != "VRT":
            vrt = _given(gdal.GetDriverByName("VRT").CreateCopy("", vrt))
        return str(vrt.GetMetadata("xml:VRT")[0])

    def read(self, bands: Sequence[int], window: Window, shape: tuple[int, int] | None = None) -> Array:
        first, (height, width) = self._band(bands[0]), shape or (window.height, window.width)
        dtype = np.dtype(_dtype(first))
        pixel = dtype.itemsize * len(bands)
        spacing = {"buf_pixel_space": pixel, "buf_line_space": pixel * width, "buf_band_space": dtype.itemsize}
        content = self._dataset.ReadRaster(*window, width, height, first.DataType, list(bands), **spacing)
        return np.frombuffer(_given(content), dtype).reshape(height, width, len(bands))

    def read_mask(self, band: int, window: Window) -> Array:
        content = self._band(band).GetMaskBand().ReadRaster(*window, buf_type=gdal.GDT_Byte)
        return np.frombuffer(_given(content), np.uint8).reshape(window.height, window.width)

    def place(self, transform: Transform, crs: str) -> None:
        _succeeded(self._dataset.SetGeoTransform(transform.to_gdal()))
        _succeeded(self._dataset.SetProjection(crs))

    def describe(self, names: Sequence[str], nodata: float, tags: Mapping[str, str]) -> None:
        for number, name in enumerate(names, 1):
            self._band(number).SetDescription(name)
            _succeeded(self._band(number).SetNoDataValue(nodata))
        for name, value in tags.items():
            _succeeded(self._dataset.SetMetadataItem(name, value))

    def set_palette(self, palette: Palette) -> None:
        table = gdal.ColorTable()
        for value, colour in palette.items():
            table.SetColorEntry(value, colour)
        _succeeded(self._band(1).SetColorTable(table))

    def write(self, bands: Array, window: Window) -> None:
        _succeeded(self._dataset.WriteRaster(*window, bands.tobytes()))

    def close(self) -> None:
        self._dataset = None  # not `Close`: if that fails, GDAL 3.10 frees the data set twice and crashes


def open_dataset(path: str, options: Mapping[str, str]) -> OsgeoFile:
    return OsgeoFile(path, gdal.OpenEx(path, gdal.OF_RASTER | gdal.OF_VERBOSE_ERROR, open_options=_listed(options)))


def create(path: str, shape: tuple[int, int, int], dtype: str, options: Mapping[str, object]) -> OsgeoFile:
    (count, height, width), kind = shape, gdal.GetDataTypeByName(gdal_type(dtype))
    return OsgeoFile(path, gdal.GetDriverByName("GTiff").Create(path, width, height, count, kind, _listed(options)))


def build_overviews(path: str, factors: Sequence[int]) -> None:
    _succeeded(_given(gdal.Open(path, gdal.GA_Update)).BuildOverviews("NEAREST", list(factors)))


def _listed(options: Mapping[str, object]) -> list[str]:
    return [f"{name}={value}" for name, value in options.items()]


def cache_bytes() -> int:
    return int(gdal.GetCacheMax())


def set_cache_bytes(size: int) -> None:
    gdal.SetCacheMax(size)


def burn(shapes: Sequence[Shape], window: Window, all_touched: bool) -> Array:
    with using({}):  # or GDAL warns that the pixels have no CRS
        memory = gdal.GetDriverByName("MEM")
        canvas = memory.Create("", window.width, window.height)
        canvas.SetGeoTransform((window.col_off, 1, 0, window.row_off, 0, 1))
        # GDAL 3.11 has merged the two drivers.
        driver = memory if memory.GetMetadataItem("DCAP_VECTOR") else gdal.GetDriverByName("Memory")
        vectors = driver.Create("", 0, 0, 0, gdal.GDT_Unknown)
        layer = vectors.CreateLayer("")
        for shape in shapes:
            feature = ogr.Feature(layer.GetLayerDefn())
            feature.SetGeometryDirectly(ogr.CreateGeometryFromWkb(_wkb(shape)))
            layer.CreateFeature(feature)
        _succeeded(gdal.RasterizeLayer(canvas, [1], layer, burn_values=[1], options=[f"ALL_TOUCHED={all_touched}"]))
        return np.frombuffer(canvas.ReadRaster(), np.uint8).reshape(window.height, window.width)


def _wkb(shape: Shape) -> bytes:
    """Little-endian. Through GeoJSON, a detailed mask would take several times as long."""
    kind, line = (ogr.wkbPolygon, b"") if shape.closed else (ogr.wkbMultiLineString, struct.pack("<BI", 1, 2))
    rings = (line + struct.pack("<I", len(ring)) + ring.astype("<f8").tobytes() for ring in shape.rings)
    return struct.pack("<BII", 1, kind, len(shape.rings)) + b"".join(rings)


def _system(crs: str) -> Any:
    system = osr.SpatialReference()
    _succeeded(system.ImportFromWkt(crs))
    system.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return system


def is_geographic(crs: str) -> bool:
    return bool(_system(crs).IsGeographic())


def metres_per_unit(crs: str) -> float | None:
    system = _system(crs)
    return system.GetLinearUnits() if system.IsProjected() else None


def same_crs(one: str, other: str) -> bool:
    return bool(_system(one).IsSame(_system(other)))


def reproject(source: str, target: str, xy: Floats) -> Floats:
    with using({}):  # or GDAL prints each point that has no place
        transformation = _given(osr.CreateCoordinateTransformation(_system(source), _system(target)))
        return np.array(transformation.TransformPoints(xy.T.tolist())).T[:2]
