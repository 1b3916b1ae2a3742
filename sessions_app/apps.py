from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SessionsConfig(AppConfig):
    name = "sessions_app"
    verbose_name = "Research"

    def ready(self) -> None:
        post_migrate.connect(_create_search_index, sender=self)


def _create_search_index(**signal: object) -> None:
    from sessions_app.library import index

    index.create_tables()
