"""Requests that the game turns down."""

from http import HTTPStatus


class RefusedError(Exception):
    """Its message is shown to the player."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message)
        self.status = status


class NotFoundError(RefusedError):
    """Also raised for another player's game or round, whose existence is not theirs to learn."""

    def __init__(self, what: str) -> None:
        super().__init__(f"There is no such {what}.", HTTPStatus.NOT_FOUND)
