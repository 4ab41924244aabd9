from django.urls import path

from review.pages import queue

urlpatterns = [
    path("queue/", queue.queue, name="queue"),
    path("queue/<int:task_id>/", queue.queue, name="task"),
]
