from channels.routing import ProtocolTypeRouter, URLRouter
from django.core.asgi import get_asgi_application
from django.urls import path

from deepthink_site import use_settings

use_settings()
_pages = get_asgi_application()

# These need the app registry, which the line above fills.
from channels.auth import AuthMiddlewareStack  # noqa: E402

from sessions_app.consumers import TimelineConsumer  # noqa: E402

socket_patterns = [
    path("sessions/<str:session_id>/events/<int:after>/", TimelineConsumer.as_asgi())
]

application = ProtocolTypeRouter(
    {"http": _pages, "websocket": AuthMiddlewareStack(URLRouter(socket_patterns))}
)
