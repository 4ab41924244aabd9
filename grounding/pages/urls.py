from django.urls import path

from grounding.pages import policy, runs, try_it

urlpatterns = [
    path("runs/", runs.run_list, name="runs"),
    path("runs/<uuid:run_id>/", runs.run_page, name="run"),
    path("policy/", policy.policy_page, name="policy"),
    path("policy/trials/<uuid:trial_id>/", policy.trial_page, name="policy-trial"),
    path("try/", try_it.try_it, name="try"),
]
