from django.http import HttpResponse
from django.shortcuts import render

from accounts.access import ProjectRequest, project_page


@project_page()
def queue(request: ProjectRequest, task_id: int | None = None) -> HttpResponse:
    return render(request, "shell.html")
