from django.urls import path, re_path

from review.coach import pages

urlpatterns = [
    path("coach/", pages.lesson_list, name="coach"),
    path("coach/<int:lesson_id>/", pages.lesson_page, name="lesson"),
    path("coach/<int:lesson_id>/retire/", pages.retire, name="lesson-retire"),
    path("coach/<int:lesson_id>/exercise/", pages.exercise, name="lesson-exercise"),
    path("coach/training/", pages.training, name="coach-training"),
    re_path(r"^coach/training/(?P<layout>chat|preference)/$", pages.dataset, name="dataset"),
    path("coach/training/refits/<int:refit_id>/", pages.adopt, name="refit-adopt"),
]
