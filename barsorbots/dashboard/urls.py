from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from barsorbots.dashboard import downloads, studies, texts
from barsorbots.dashboard.access import View, for_researchers

app_name = "dashboard"

GUARDED: dict[str, tuple[str, View]] = {
    "": ("index", studies.index),
    "studies/<slug:slug>/": ("overview", studies.overview),
    "studies/<slug:slug>/live": ("live", studies.live),
    "studies/<slug:slug>/settings": ("settings", studies.settings),
    "studies/<slug:slug>/status": ("status", studies.status),
    "studies/<slug:slug>/clone": ("clone", studies.clone),
    "studies/<slug:slug>/delete": ("delete", studies.delete),
    "studies/<slug:slug>/audit": ("audit", studies.audit),
    "studies/<slug:slug>/fit": ("fit", studies.fit),
    "studies/<slug:slug>/upload": ("upload", texts.upload),
    "studies/<slug:slug>/upload/<int:job_id>": ("preview", texts.preview),
    "studies/<slug:slug>/snippets": ("snippets", texts.snippets),
    "studies/<slug:slug>/export.zip": ("export", downloads.export),
    "studies/<slug:slug>/payments.csv": ("payments", downloads.payments),
    "studies/<slug:slug>/fits/<int:job_id>/<name>": ("result", downloads.result),
}
urlpatterns = [
    path("login", LoginView.as_view(template_name="dashboard/login.html"), name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
    *(path(route, for_researchers(view), name=name) for route, (name, view) in GUARDED.items()),
]
