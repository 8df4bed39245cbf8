"""The one error that this package raises for problems that a user can fix."""


class GenerationError(Exception):
    """Its message names the cause and is fit to show as it is."""
