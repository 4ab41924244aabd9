from django.urls import path

from review.integrations.webhooks import pages

urlpatterns = [
    path("webhooks/", pages.endpoint_list, name="webhooks"),
    path("webhooks/<int:endpoint_id>/", pages.endpoint_page, name="webhook"),
    path("webhooks/<int:endpoint_id>/rotate/", pages.rotate, name="webhook-rotate"),
    path("webhooks/<int:endpoint_id>/remove/", pages.remove, name="webhook-remove"),
    path("webhooks/<int:endpoint_id>/test/", pages.send_test, name="webhook-test"),
    path("webhooks/<int:endpoint_id>/replay/", pages.replay, name="webhook-replay"),
    path("webhooks/<int:endpoint_id>/replay/<uuid:delivery_id>/", pages.replay, name="webhook-replay"),
]
