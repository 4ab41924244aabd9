from uuid import UUID

from django.http import FileResponse

from accounts.access import ProjectRequest, project_page
from accounts.models import Role
from compliance.bundle.export import bundle_response
from grounding.runs.lifecycle import load_run

EXPORTERS = (Role.ADMIN, Role.AUDITOR, Role.PARTNER, Role.COUNSEL)


@project_page(EXPORTERS)
def download(request: ProjectRequest, run_id: UUID) -> FileResponse:
    return bundle_response(load_run(request.project, run_id), actor=request.user)
