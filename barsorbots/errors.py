"""Problems that a researcher can fix. Each message names the cause and is fit to show as it is."""

from analysis.errors import AnalysisError
from generation.errors import GenerationError


class StudyError(Exception):
    pass


FIXABLE = (AnalysisError, GenerationError, StudyError, OSError)
