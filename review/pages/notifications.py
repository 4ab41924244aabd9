from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from accounts.access import ProjectRequest, project_page
from review.models import Notification


@project_page()
def inbox(request: ProjectRequest) -> HttpResponse:
    """Showing a notification is what marks it as read."""
    own = Notification.objects.filter(project=request.project, user=request.user)
    page = Paginator(own.order_by("-pk"), 50).get_page(request.GET.get("page"))
    own.filter(pk__in=[notification.pk for notification in page], read_at=None).update(read_at=timezone.now())
    return render(request, "review/notifications.html", {"page": page})


@project_page()
def status(request: ProjectRequest) -> HttpResponse:
    return render(request, "review/side_status.html")
