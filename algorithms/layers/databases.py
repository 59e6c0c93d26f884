"""Tables that go to a database server."""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from qgis.core import (
    Qgis,
    QgsDataSourceUri,
    QgsException,
    QgsFeature,
    QgsProviderConnectionException,
    QgsProviderRegistry,
    QgsVectorLayerExporter,
)

from ...core.runtime import InputError
from .addresses import DatabaseTable

FAILURES = (QgsProviderConnectionException, QgsException)


def replace_table(table: DatabaseTable, features: Sequence[QgsFeature], *layout: Any) -> None:
    """`layout` is the fields, the geometry type and the CRS."""
    try:
        if table.provider == "postgres":
            _swap(QgsDataSourceUri(table.uri), features, *layout)
        else:  # QGIS has no way to exchange two tables there
            _export(table.provider, table.uri, features, *layout)
    except FAILURES as error:
        name = QgsDataSourceUri(table.uri).table()  # the whole address may hold a password
        raise InputError("The table '{name}' could not be written: {reason}", name=name, reason=error) from None


def _swap(address: QgsDataSourceUri, features: Sequence[QgsFeature], *layout: Any) -> None:
    """Fill a table beside the older one, and exchange them in one transaction."""
    aside = QgsDataSourceUri(address)
    aside.setDataSource(
        address.schema(), f"pnn_{secrets.token_hex(4)}", address.geometryColumn(), "", address.keyColumn()
    )
    connection = QgsProviderRegistry.instance().providerMetadata("postgres").createConnection(address.uri(False), {})
    name = '"{}"'.format(address.table().replace('"', '""'))
    try:
        _export("postgres", aside.uri(False), features, *layout)
        connection.executeSql(
            f"DROP TABLE IF EXISTS {address.quotedTablename()}; ALTER TABLE {aside.quotedTablename()} RENAME TO {name}"
        )
    finally:
        with suppress(*FAILURES):
            connection.executeSql(f"DROP TABLE IF EXISTS {aside.quotedTablename()}")


def _export(provider: str, uri: str, features: Sequence[QgsFeature], *layout: Any) -> None:
    exporter = QgsVectorLayerExporter(uri, provider, *layout, True)
    created = exporter.errorCode() == Qgis.VectorExportResult.Success
    if not (created and exporter.addFeatures(features) and exporter.flushBuffer()):
        raise QgsProviderConnectionException(exporter.errorMessage())
