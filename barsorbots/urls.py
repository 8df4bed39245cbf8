from django.contrib import admin
from django.urls import include, path

from barsorbots.monitoring import metrics

urlpatterns = [
    path("admin/", admin.site.urls),
    path("metrics", metrics),
    path("dashboard/", include("barsorbots.dashboard.urls")),
    path("", include("game.urls")),
]
