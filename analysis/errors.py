"""The one error that this package raises for problems that a user can fix."""


class AnalysisError(Exception):
    """Its message names the cause and is fit to show as it is."""


class NotConvergedError(AnalysisError):
    pass
