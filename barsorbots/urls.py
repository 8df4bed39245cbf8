from django.contrib import admin
from django.urls import include, path

from barsorbots.monitoring import metrics
from barsorbots.writer import views as writer

urlpatterns = [
    path("admin/", admin.site.urls),
    path("metrics", metrics),
    path("dashboard/", include("barsorbots.dashboard.urls")),
    path("write", writer.page),
    path("write/", writer.page),
    path("write/suggestions", writer.suggestions),
    path("write/marks", writer.marks),
    path("", include("game.urls")),
]
