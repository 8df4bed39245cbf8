"""Rate limits, with room for 200 people behind one address. Each web process counts in memory."""

import ipaddress
import math
import time
from collections import OrderedDict
from http import HTTPStatus

from django.conf import settings

from game.errors import RefusedError

_MOST_REMEMBERED = 100_000


class TooFastError(RefusedError):
    def __init__(self, seconds: float) -> None:
        self.seconds = math.ceil(seconds)
        super().__init__(
            f"That was too much at once. Try again in {self.seconds} s.",
            HTTPStatus.TOO_MANY_REQUESTS,
        )


class Limit:
    """So many at once, and then so many a minute."""

    def __init__(self, burst: int, per_minute: float) -> None:
        self._cost, self._allowance = 60 / per_minute, 60 * burst / per_minute
        # When each one's spending is forgotten.
        self._paid_at: OrderedDict[str, float] = OrderedDict()

    def _wait(self, who: str) -> float:
        """Zero if it is allowed now, and then it is counted."""
        now = time.monotonic()
        paid_at = max(self._paid_at.get(who, now), now) + self._cost
        if (excess := paid_at - now - self._allowance) > 1e-6:
            return excess
        self._paid_at[who] = paid_at
        if len(self._paid_at) > _MOST_REMEMBERED:
            self._paid_at.popitem(last=False)
        return 0

    def allows(self, who: str) -> bool:
        return not self._wait(who)

    def spend(self, who: str) -> None:
        if seconds := self._wait(who):
            raise TooFastError(seconds)


def network_of(host: str | None) -> str | None:
    """What a visitor's limits are kept under. This machine has none, unless the site is public."""
    try:
        address = ipaddress.ip_address(host or "")
    except ValueError:
        return "unknown" if host else None
    if isinstance(address, ipaddress.IPv6Address):
        address = address.ipv4_mapped or address
    if address.is_loopback and not settings.PUBLIC_URL:
        return None
    # One subscriber has a whole IPv6 prefix.
    return str(address) if address.version == 4 else address.packed[:8].hex()


# For each address
REQUESTS = Limit(6000, 12_000)  # pages, their files, HTTP actions and new sockets
MESSAGES = Limit(2000, 18_000)
NEW_PLAYERS = Limit(300, 20)
GAMES = Limit(600, 300)
SIGN_INS = Limit(10, 3)
UPLOADS = Limit(20, 4)
MOST_SOCKETS = 600
# For each player
OWN_MESSAGES = Limit(60, 240)
OWN_CHANGES = Limit(10, 6)  # games begun, renames and downloads
