"""The staff pages. Staff can hide a name; a study's records cannot be edited or deleted here."""

from django.contrib import admin
from django.db.models import Max, QuerySet
from django.http import HttpRequest

from game.models import Generator, Player, Study

admin.site.site_header = admin.site.site_title = "Bars or Bots"


class RecordAdmin(admin.ModelAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


class ReadOnlyAdmin(RecordAdmin):
    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(Study)
class StudyAdmin(ReadOnlyAdmin):
    list_display = ["slug", "title", "status"]


@admin.register(Generator)
class GeneratorAdmin(ReadOnlyAdmin):
    list_display = ["name", "study", "kind", "rejections"]


@admin.register(Player)
class PlayerAdmin(RecordAdmin):
    list_display = ["name", "best_score", "name_hidden"]
    list_filter = ["name_hidden"]
    search_fields = ["name"]
    fields = ["name", "name_hidden"]
    readonly_fields = ["name"]
    actions = ["hide_names", "show_names"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        """Best first, since those are the names on show."""
        return Player.objects.annotate(
            best=Max("participants__bestscore__score", default=0)
        ).order_by("-best", "id")

    @admin.display(ordering="best")
    def best_score(self, player: Player) -> int:
        return player.best  # type: ignore[attr-defined]

    @admin.action(description="Hide the selected names", permissions=["change"])
    def hide_names(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self.message_user(request, f"Names hidden: {players.order_by().update(name_hidden=True)}.")

    @admin.action(description="Show the selected names", permissions=["change"])
    def show_names(self, request: HttpRequest, players: QuerySet[Player]) -> None:
        self.message_user(request, f"Names shown: {players.order_by().update(name_hidden=False)}.")
