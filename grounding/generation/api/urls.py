from django.urls import path

from grounding.generation.api import batches, runs

urlpatterns = [
    path("answers/", runs.AnswersView.as_view()),
    path("answers/preview/", runs.AnswerPreviewView.as_view()),
    path("extractions/", runs.ExtractionsView.as_view()),
    path("extractions/preview/", runs.ExtractionPreviewView.as_view()),
    path("templates/", runs.TemplatesView.as_view()),
    path("batches/", batches.BatchesView.as_view()),
    path("batches/<uuid:id>/", batches.BatchView.as_view()),
    path("batches/<uuid:id>/retry/", batches.RetryView.as_view()),
    path("batches/<uuid:id>/results.<str:extension>", batches.ResultsView.as_view()),
]
