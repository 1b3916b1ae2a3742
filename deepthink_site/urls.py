from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.i18n import set_language

from sessions_app import api
from sessions_app.views import (
    account,
    accounts,
    checkpoints,
    conflicts,
    controls,
    downloads,
    evidence,
    health,
    home,
    library,
    memory,
    metrics,
    originals,
    people,
    public,
    reworks,
    sessions,
    setup,
    sharing,
    sources,
    steering,
)

_of_a_session = [
    path("", sessions.page, name="session"),
    path("state/", sessions.state, name="session-state"),
    path("pause/", controls.pause, name="pause"),
    path("resume/", controls.resume, name="resume"),
    path("auto/", controls.automate, name="automate"),
    path("cancel/", controls.cancel, name="cancel"),
    path("retry/", controls.retry, name="retry"),
    path("archive/", controls.archive, name="archive"),
    path("delete/", controls.delete, name="delete"),
    path("shares/", sharing.page, name="share"),
    path("shares/<int:pk>/delete/", sharing.unshare, name="unshare"),
    path("link/", sharing.link, name="link"),
    path("files/<str:name>", downloads.download, name="download"),
    path("tasks/", steering.add_task, name="add-task"),
    path("tasks/<int:pk>/", sessions.work, name="work"),
    path("tasks/<int:pk>/skip/", steering.skip_task, name="skip"),
    path("threads/<int:pk>/stop/", steering.stop_thread, name="stop"),
    path("threads/<int:pk>/retry/", steering.retry_thread, name="retry-thread"),
    path("parked/<int:pk>/", steering.follow_up, name="follow-up"),
    path("checkpoints/", checkpoints.accept_all, name="accept-all"),
    path("checkpoints/<int:pk>/", checkpoints.submit, name="decide"),
    path("conflicts/<int:pk>/", conflicts.submit, name="resolve"),
    path("evidence/<int:pk>/", evidence.page, name="evidence"),
    path("evidence/<int:pk>/original/", originals.of_evidence, name="evidence-original"),
    path("calculations/<int:pk>/", evidence.calculation, name="calculation"),
    path("reworks/<str:kind>/", reworks.submit, name="rework"),
    path("versions/<int:number>/", reworks.version, name="version"),
    path("versions/<int:number>/<str:name>", downloads.of_version, name="version-file"),
]

_of_research = [
    path("", home.home, name="home"),
    path("example/", home.example, name="example"),
    path("audit/", home.audit, name="audit"),
    path("sessions/<str:session_id>/", include(_of_a_session)),
    path("r/<str:secret>/", public.report, name="public"),
    path("r/<str:secret>/<int:version>/<int:number>/", public.citation, name="public-citation"),
    path("r/<str:secret>/<str:name>", public.chart, name="public-chart"),
    path("library/", library.library, name="library"),
    path("library/<int:collection_id>/", library.collection, name="collection"),
    path("library/<int:collection_id>/read/", library.read_again, name="read-collection"),
    path("library/<int:collection_id>/rename/", library.rename, name="rename-collection"),
    path("library/<int:collection_id>/delete/", library.delete, name="delete-collection"),
    path("sources/", sources.registry, name="sources"),
    path("sources/<int:pk>/", sources.source, name="source"),
    path("sources/<int:pk>/text/", sources.text, name="source-text"),
    path("sources/<int:pk>/original/", originals.of_source, name="source-original"),
    path("memory/", memory.page, name="memory"),
    path("memory/forget/", memory.forget, name="forget"),
    path("memory/<int:pk>/forget/", memory.forget, name="forget"),
    path("metrics/", metrics.page, name="metrics"),
]

_of_people = [
    path("welcome/<str:token>/", accounts.first_admin, name="first-admin"),
    path("join/<str:secret>/", accounts.join, name="join"),
    path("sign-up/", accounts.sign_up, name="sign-up"),
    path("login/", accounts.Login.as_view(), name="login"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("reset/", accounts.ask_for_reset, name="password_reset"),
    path(
        "reset/<uidb64>/<token>/", accounts.ChoosePassword.as_view(), name="password_reset_confirm"
    ),
    path("language/", login_not_required(set_language), name="set_language"),
    path("account/", account.page, name="account"),
    path("account/password/", accounts.ChangePassword.as_view(), name="password_change"),
    path("account/tokens/", account.new_token, name="new-token"),
    path("account/tokens/<int:pk>/revoke/", account.revoke_token, name="revoke-token"),
    path("people/", people.page, name="people"),
    path("people/<int:pk>/limits/", people.limit, name="limit"),
    path("people/<int:pk>/reset/", people.reset, name="reset-link"),
    path("people/invitations/", people.invite, name="invite"),
    path("people/invitations/<int:pk>/withdraw/", people.withdraw, name="withdraw"),
]

admin.autodiscover()

urlpatterns = [
    *_of_research,
    *_of_people,
    path("setup/", setup.page, name="setup"),
    path("healthz", health.healthz, name="healthz"),
    path("api/v1/", api.urls()),
    path("admin/login/", accounts.Login.as_view()),  # the admin's own is not throttled
    path("admin/", admin.site.urls),
]

handler500 = health.server_error
