from django.urls import path

from review.pages import editor, notifications, oversight, queue, settings, signed_claims, sources, task

urlpatterns = [
    path("queue/", queue.queue, name="queue"),
    path("queue/next/", queue.next_task, name="task-next"),
    path("queue/<int:task_id>/", task.task_page, name="task"),
    path("queue/<int:task_id>/lease/", editor.keep_lease, name="task-lease"),
    path("queue/<int:task_id>/leave/", editor.end_lease, name="task-leave"),
    path("queue/<int:task_id>/check/", editor.rule, name="task-check"),
    path("queue/<int:task_id>/keep/", editor.keep, name="task-keep"),
    path("queue/<int:task_id>/source/", sources.source, name="task-source"),
    path("queue/<int:task_id>/search/", sources.search_snapshot, name="task-search"),
    path("queue/signed/", signed_claims.signed_claims, name="signed-claims"),
    path("queue/signed/<int:signed_id>/withdraw/", signed_claims.withdraw, name="signed-claim-withdraw"),
    path("queue/follow-up/", oversight.follow_up, name="follow-up"),
    path("queue/suspensions/<int:suspension_id>/lift/", oversight.lift, name="suspension-lift"),
    path("queue/actions/<int:item_id>/done/", oversight.finish, name="action-done"),
    path("notifications/", notifications.inbox, name="notifications"),
    path("notifications/status/", notifications.status, name="desk-status"),
    path("review-settings/", settings.review_settings, name="review-settings"),
    path("review-settings/reasons/new/", settings.reason_code, name="reason-new"),
    path("review-settings/reasons/<int:reason_id>/", settings.reason_code, name="reason-edit"),
]
