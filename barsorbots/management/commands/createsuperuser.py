from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from barsorbots.storage import migrate_if_needed


class Command(createsuperuser.Command):
    help = "Create an account for /dashboard/ and /admin/. There is none until you do."

    def execute(self, *args: Any, **options: Any) -> Any:
        migrate_if_needed()
        return super().execute(*args, **options)
