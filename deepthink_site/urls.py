from django.contrib import admin
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from sessions_app import api
from sessions_app.views import (
    accounts,
    checkpoints,
    conflicts,
    downloads,
    evidence,
    health,
    home,
    memory,
    reworks,
    sessions,
    steering,
)

urlpatterns = [
    path("", home.home, name="home"),
    path("example/", home.example, name="example"),
    path("audit/", home.audit, name="audit"),
    path("sessions/<str:session_id>/", sessions.page, name="session"),
    path("sessions/<str:session_id>/state/", sessions.state, name="session-state"),
    path("sessions/<str:session_id>/pause/", sessions.pause, name="pause"),
    path("sessions/<str:session_id>/resume/", sessions.resume, name="resume"),
    path("sessions/<str:session_id>/auto/", sessions.automate, name="automate"),
    path("sessions/<str:session_id>/files/<str:name>", downloads.download, name="download"),
    path("sessions/<str:session_id>/tasks/", steering.add_task, name="add-task"),
    path("sessions/<str:session_id>/tasks/<int:pk>/skip/", steering.skip_task, name="skip"),
    path("sessions/<str:session_id>/threads/<int:pk>/stop/", steering.stop_thread, name="stop"),
    path("sessions/<str:session_id>/threads/<int:pk>/retry/", steering.retry_thread, name="retry"),
    path("sessions/<str:session_id>/parked/<int:pk>/", steering.follow_up, name="follow-up"),
    path("sessions/<str:session_id>/checkpoints/<int:pk>/", checkpoints.submit, name="decide"),
    path("sessions/<str:session_id>/conflicts/<int:pk>/", conflicts.submit, name="resolve"),
    path("sessions/<str:session_id>/evidence/<int:pk>/", evidence.page, name="evidence"),
    path(
        "sessions/<str:session_id>/calculations/<int:pk>/", evidence.calculation, name="calculation"
    ),
    path("sessions/<str:session_id>/reworks/<str:kind>/", reworks.submit, name="rework"),
    path("sessions/<str:session_id>/versions/<int:number>/", reworks.version, name="version"),
    path(
        "sessions/<str:session_id>/versions/<int:number>/<str:name>",
        downloads.of_version,
        name="version-file",
    ),
    path("memory/", memory.page, name="memory"),
    path("memory/forget/", memory.forget, name="forget"),
    path("memory/<int:pk>/forget/", memory.forget, name="forget"),
    path("welcome/<str:token>/", accounts.first_admin, name="first-admin"),
    path("login/", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("healthz", health.healthz, name="healthz"),
    path("api/v1/", api.urls()),
    path("admin/", admin.site.urls),
]
