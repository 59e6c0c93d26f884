"""The sizes beyond which input is refused. Each is far above real use."""

CLASSES = 1000
PREDICTORS = 5000
SAMPLES = 200_000
SAMPLE_VALUES = 50_000_000  # samples × predictors
VALUE = 1e150  # its square is still finite
FILTER_SIZE = 99
SIEVED_PIXELS = 3 * 10**9  # of a map with a least patch; its square fits into 64 bits
MODEL_BYTES = 2**30  # unpacked
