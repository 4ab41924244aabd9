from csp.decorators import csp_update
from django.urls import URLPattern, URLResolver, include, path
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from accounts.pages import profile, projects
from hcp_site import home_page
from hcp_site.operations.health import healthz
from hcp_site.operations.metrics import metrics

# Swagger UI styles its elements inline.
api_docs = csp_update({"style-src": ["'self'", "'unsafe-inline'"]})(SpectacularSwaggerSplitView.as_view())

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", api_docs, name="api-docs"),
    path("", include("ingestion.api.urls")),
    path("", include("grounding.api.urls")),
    path("", include("grounding.retrieval.api_urls")),
    path("", include("grounding.amendments.api_urls")),
    path("", include("grounding.gateway.api_urls")),
    path("", include("grounding.memos.api")),
    path("", include("compliance.api_urls")),
    path("", include("review.incidents.api_urls")),
    path("", include("review.integrations.jira.api_urls")),
]

project_pages: list[URLPattern | URLResolver] = [
    path("", home_page.project_home, name="project-home"),
    path("", include("accounts.pages.urls")),
    path("", include("ingestion.pages.urls")),
    path("", include("ingestion.pages.trust_urls")),
    path("", include("grounding.pages.urls")),
    path("", include("grounding.amendments.urls")),
    path("", include("grounding.gateway.pages")),
    path("", include("grounding.generation.urls")),
    path("", include("grounding.proving.urls")),
    path("", include("grounding.memos.pages")),
    path("", include("review.pages.urls")),
    path("", include("review.coach.urls")),
    path("", include("compliance.urls")),
    path("", include("review.incidents.urls")),
    path("", include("review.integrations.jira.urls")),
    path("", include("review.reports.urls")),
    path("", include("review.integrations.webhooks.urls")),
]

urlpatterns = [
    path("", home_page.home, name="home"),
    path("healthz", healthz),
    path("metrics", metrics),
    path("language/", set_language, name="set-language"),
    path("profile/", profile.edit_profile, name="profile"),
    path("projects/new/", projects.new_project, name="project-new"),
    path("accounts/", include("accounts.pages.sign_in_urls")),
    path("api/v1/", include(api)),
    path("p/<slug:project>/", include(project_pages)),
]

handler400 = "hcp_site.error_pages.bad_request"
handler404 = "hcp_site.error_pages.not_found"
handler500 = "hcp_site.error_pages.server_error"
