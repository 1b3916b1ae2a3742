"""Django's admin. It shows everything, and changes a session only through the actions."""

from django.contrib import admin
from django_q.models import Failure, OrmQ, Schedule, Success

from sessions_app.admin import people, records, sessions  # noqa: F401 - they register themselves

admin.site.site_header = admin.site.site_title = "Deepthink"
# Jobs are the true record of work, and a schedule would let its author run any function.
admin.site.unregister(
    [one for one in (Failure, OrmQ, Schedule, Success) if admin.site.is_registered(one)]
)
