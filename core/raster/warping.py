"""A raster on another grid, as the text of a warped VRT, which GDAL opens like a file. It takes the nearest cells."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape

from .grid import Grid
from .libraries.interface import gdal_type

TOLERANCE = 1e-5  # of a pixel


def warped_vrt(path: str, options: Mapping[str, str], grid: Grid, onto: Grid, count: int, dtype: str) -> str:
    """Its bands are the source's, and then one that is 0 outside the source and where its mask hides it.

    No-data passes through as a value, since it may differ by band.
    """
    bands = "".join(
        f'<VRTRasterBand band="{band}" dataType="{gdal_type(dtype)}" subClass="VRTWarpedRasterBand"/>'
        for band in range(1, count + 2)
    )
    mappings = "".join(f'<BandMapping src="{band}" dst="{band}"/>' for band in range(1, count + 1))
    items = "".join(f'<OOI key="{escape(name)}">{escape(value)}</OOI>' for name, value in options.items())
    return f"""<VRTDataset rasterXSize="{onto.width}" rasterYSize="{onto.height}" subClass="VRTWarpedDataset">
      {bands}
      <GDALWarpOptions>
        <SourceDataset>{escape(path)}</SourceDataset><OpenOptions>{items}</OpenOptions>
        <WorkingDataType>{gdal_type(dtype)}</WorkingDataType><Option name="INIT_DEST">0</Option>
        <BandList>{mappings}</BandList><DstAlphaBand>{count + 1}</DstAlphaBand>
        <Transformer><ApproxTransformer><MaxError>{TOLERANCE}</MaxError><BaseTransformer><GenImgProjTransformer>
          <SrcGeoTransform>{_numbers(grid)}</SrcGeoTransform><DstGeoTransform>{_numbers(onto)}</DstGeoTransform>
          {_reprojection(grid, onto)}
        </GenImgProjTransformer></BaseTransformer></ApproxTransformer></Transformer>
      </GDALWarpOptions>
    </VRTDataset>"""


def _numbers(grid: Grid) -> str:
    return ",".join(f"{number:.17g}" for number in grid.transform.to_gdal())


def _reprojection(grid: Grid, onto: Grid) -> str:
    if grid.shares_crs_with(onto):
        return ""
    systems = f"<SourceSRS>{escape(grid.crs)}</SourceSRS><TargetSRS>{escape(onto.crs)}</TargetSRS>"
    return f"<ReprojectTransformer><ReprojectionTransformer>{systems}</ReprojectionTransformer></ReprojectTransformer>"
