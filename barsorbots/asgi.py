"""The web application: Django for HTTP, Channels for the WebSocket."""

import os

from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "barsorbots.settings")
_http = get_asgi_application()  # sets Django up, so it must come before the imports below

from channels.routing import ProtocolTypeRouter, URLRouter  # noqa: E402
from channels.security.websocket import AllowedHostsOriginValidator, WebsocketDenier  # noqa: E402
from channels.sessions import CookieMiddleware  # noqa: E402
from django.urls import path, re_path  # noqa: E402

from game.consumers import PlayerConsumer  # noqa: E402

_sockets = URLRouter(
    [
        path("ws/studies/<slug:study>", PlayerConsumer.as_asgi()),
        re_path("", WebsocketDenier.as_asgi()),
    ]
)
application = ProtocolTypeRouter(
    {"http": _http, "websocket": AllowedHostsOriginValidator(CookieMiddleware(_sockets))}
)
