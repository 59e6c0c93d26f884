"""The files in examples/."""

import runpy

import numpy as np
import pytest

from support import ITAIPU, ROOT, read_raster, run, write_raster

EXAMPLES = ROOT / "examples"


def test_a_dask_cluster_makes_the_same_map_as_one_machine(tmp_path):
    distributed = pytest.importorskip("distributed")
    image = read_raster(ITAIPU["INPUT"])
    image[1, 120:140, 100:300] = 65_535
    mosaic, model = write_raster(tmp_path / "mosaic.tif", image, nodata=65_535), tmp_path / "model.pnn"
    run("train", **ITAIPU, OUTPUT_MODEL=model)
    run("predictraster", MODEL=model, INPUT=mosaic, OUTPUT=tmp_path / "alone.tif")
    main = runpy.run_path(str(EXAMPLES / "dask_mosaic.py"))["main"]
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        main(str(model), str(mosaic), str(tmp_path / "cluster.tif"), cluster.scheduler_address, side=128)
    found, expected = (read_raster(tmp_path / name, masked=True) for name in ("cluster.tif", "alone.tif"))
    assert np.array_equal(found.data, expected.data) and np.array_equal(found.mask, expected.mask)
