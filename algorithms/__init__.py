"""The Processing provider, with a file for each algorithm.

These files load with QGIS, so they reach all that is heavy through `core`, `steps`, `layers` or a network's package,
which import it when it is first used.
"""
