from django.apps import AppConfig
from django.db.models.signals import post_migrate


class DomainsConfig(AppConfig):
    name = "domains"

    def ready(self) -> None:
        from domains.catalog import add_builtin_domains
        from domains.kinds import add_builtin_kinds

        post_migrate.connect(add_builtin_kinds, sender=self)
        post_migrate.connect(add_builtin_domains, sender=self)
