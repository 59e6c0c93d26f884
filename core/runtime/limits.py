"""The sizes beyond which input is refused. Each is far above real use."""

CLASSES = 1000
PREDICTORS = 5000
SAMPLES = 200_000
SAMPLE_VALUES = 50_000_000  # samples × predictors
VALUE = 1e150  # its square is still finite
FILTER_SIZE = 99
MODEL_BYTES = 2**30  # unpacked
