"""Errors, feedback, threads, staged outputs and translation."""

from .errors import Cancelled, InputError, listing
from .feedback import Feedback
from .i18n import language, localized, tr, use_language, worded
from .naming import label_of
