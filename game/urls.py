from django.urls import URLPattern, path

from game import views


def _api(method: str, route: str, action: str) -> URLPattern:
    return path(f"api/{route}", views.api, {"method": method, "action": action})


urlpatterns = [
    path("", views.play),
    path("studies/<slug:slug>", views.play),
    path("healthz", views.healthz),
    _api("POST", "studies/<slug:study>/games", "start"),
    _api("GET", "studies/<slug:study>/leaderboard", "leaderboard"),
    _api("GET", "studies/<slug:study>/data", "data"),
    _api("POST", "studies/<slug:study>/withdraw", "withdraw"),
    _api("GET", "games/<game>", "read"),
    _api("POST", "games/<game>/next", "next"),
    _api("POST", "rounds/<round>/guess", "guess"),
    _api("POST", "player", "rename"),
]
