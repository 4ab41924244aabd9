from django.urls import path

from grounding.generation.pages import ask, batches, templates, traces

urlpatterns = [
    path("ask/", ask.ask, name="ask"),
    path("extractions/", batches.extractions, name="extractions"),
    path("extractions/<uuid:batch_id>/", batches.batch_page, name="batch"),
    path("extractions/<uuid:batch_id>/compare/", batches.compare, name="batch-compare"),
    path("extractions/<uuid:batch_id>/retry/", batches.retry, name="batch-retry"),
    path("extractions/<uuid:batch_id>/results.<str:extension>", batches.results, name="batch-results"),
    path("templates/", templates.template_list, name="templates"),
    path("templates/new/", templates.edit_template, name="template-new"),
    path("templates/<slug:name>/edit/", templates.edit_template, name="template"),
    path("runs/<uuid:run_id>/prompts/", traces.prompts, name="run-prompts"),
    path("runs/<uuid:run_id>/retry/", traces.retry, name="run-retry"),
]
