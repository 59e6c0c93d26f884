"""Rasters behind a login, on a server of the test's own."""

import subprocess
import sys

import pytest
from qgis.core import Qgis, QgsApplication, QgsAuthMethodConfig, QgsRasterLayer

from outcomes import classified, expected, refused
from support import on_each_library, write_raster

pytestmark = on_each_library

SECRET = "s3cret/Kx9"
# In a process of its own, as QGIS may hold the interpreter while it waits for an answer.
SERVER = """
import base64, http.server, pathlib, sys

class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        login, file = self.headers.get("Authorization", ""), pathlib.Path(self.path.rpartition("/")[2])
        known = "Credential=ecologist/" in login or login == "Basic " + base64.b64encode(b"ecologist:s3cret").decode()
        if not (known and file.is_file()):
            self.send_response(404 if known else 401)
            self.send_header("WWW-Authenticate", "Basic")
            self.send_header("Content-Length", "0")
            return self.end_headers()
        content, asked = file.read_bytes(), self.headers.get("Range")
        first, last = map(int, asked[6:].split("-")) if asked else (0, len(content) - 1)
        part = content[first : last + 1]
        self.send_response(206 if asked else 200)
        self.send_header("Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(content)}")
        self.send_header("Content-Length", str(len(part)))
        self.end_headers()
        self.wfile.write(part * (self.command == "GET"))

    do_HEAD = do_GET

server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
"""


@pytest.fixture
def host(scene, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", SERVER], cwd=scene.folder, **pipes) as server:
        host = f"127.0.0.1:{int(server.stdout.readline())}"
        # Whatever goes wrong, GDAL asks no other machine.
        elsewhere = {"AWS_S3_ENDPOINT": host, "AWS_VIRTUAL_HOSTING": "FALSE", "AWS_HTTPS": "NO"}
        for name, value in {**elsewhere, "CPL_AWS_EC2_API_ROOT_URL": f"http://{host}"}.items():
            monkeypatch.setenv(name, value)
        yield host
        server.kill()


@pytest.fixture
def authcfg():
    manager, login = QgsApplication.authManager(), QgsAuthMethodConfig("Basic")
    manager.setPasswordHelperEnabled(False)
    assert manager.setMasterPassword("master", True)
    login.setName("tests")
    login.setConfigMap({"username": "ecologist", "password": "s3cret"})
    assert manager.storeAuthenticationConfig(login)[0]
    yield f" authcfg='{login.id()}'"
    manager.removeAuthenticationConfig(login.id())


def left_behind(scene):
    return b"".join(path.read_bytes() for path in scene.folder.glob("m[ao]*"))


def test_a_raster_with_a_stored_login_is_read_also_onto_another_grid(scene, host, authcfg):
    write_raster(scene.folder / "first.tif", scene.bands[:2])
    write_raster(
        scene.folder / "rest.tif", scene.bands[2:].repeat(2, 1).repeat(2, 2), transform=(5, 0, 5e5, 0, -5, 6e6)
    )
    first, rest = (QgsRasterLayer(f"/vsicurl/http://{host}/{name}.tif{authcfg}", name) for name in ("first", "rest"))
    found = classified(scene, INPUT=first, EXTRA_RASTERS=[rest], OUTPUT_REPORT=scene.folder / "map.html")
    assert found == expected(scene)
    assert "s3cret" not in found.log and b"s3cret" not in left_behind(scene)


def test_an_error_does_not_tell_the_stored_password(scene, host, authcfg):
    (scene.folder / "lost.vrt").write_text(
        '<VRTDataset rasterXSize="60" rasterYSize="40"><GeoTransform>5e5,10,0,6e6,0,-10</GeoTransform>'
        '<VRTRasterBand dataType="Int16" band="1"><SimpleSource><SourceFilename relativeToVRT="1">gone.tif'
        '</SourceFilename><SourceProperties RasterXSize="60" RasterYSize="40" DataType="Int16"/></SimpleSource>'
        "</VRTRasterBand></VRTDataset>"
    )
    message = refused(scene, INPUT=QgsRasterLayer(f"/vsicurl/http://{host}/lost.vrt{authcfg}", "lost"))
    assert "'lost' cannot be read" in message and "s3cret" not in message


@pytest.mark.skipif(Qgis.QGIS_VERSION_INT < 34000, reason="credentials came with QGIS 3.40")
def test_layers_in_a_bucket_are_read_with_their_credentials(scene, host):
    credentials = {"ACCESS_KEY_ID": "ecologist", "SECRET_ACCESS_KEY": SECRET}
    bucket = f"/vsis3/bucket{host[-5:]}"
    keys = "".join(f"|credential:AWS_{name}={value}" for name, value in credentials.items())
    inputs = {"INPUT": f"{bucket}/scene.tif|option:NUM_THREADS=1{keys}", "SAMPLES": f"{bucket}/points.geojson{keys}"}
    found = classified(scene, **inputs, OUTPUT_REPORT=scene.folder / "map.html")
    assert found == expected(scene)
    assert not any(part in found.log or part.encode() in left_behind(scene) for part in SECRET.split("/"))
