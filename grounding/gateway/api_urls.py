from django.urls import re_path
from django.urls.converters import UUIDConverter

from grounding.gateway.chat import views
from grounding.gateway.chat.completions import ID_PREFIX
from grounding.gateway.mcp.views import McpView

# Clients differ on the closing slash, and few follow a redirect with their body.
urlpatterns = [
    re_path(r"^chat/completions/?$", views.CompletionsView.as_view()),
    re_path(rf"^chat/completions/{ID_PREFIX}(?P<id>{UUIDConverter.regex})/?$", views.CompletionView.as_view()),
    re_path(r"^models/?$", views.ModelsView.as_view()),
    re_path(r"^models/(?P<model>[^/]+)/?$", views.ModelView.as_view()),
    re_path(r"^mcp/?$", McpView.as_view()),
]
