from django.urls import path

from grounding.pages import policy, runs, shadow, try_it

urlpatterns = [
    path("runs/", runs.run_list, name="runs"),
    path("runs/<uuid:run_id>/", runs.run_page, name="run"),
    path("policy/", policy.policy_page, name="policy"),
    path("policy/trials/<uuid:trial_id>/", policy.trial_page, name="policy-trial"),
    path("shadow/", shadow.shadow_page, name="shadow"),
    path("shadow/keys/<int:key_id>/", shadow.shadow_key, name="shadow-key"),
    path("try/", try_it.try_it, name="try"),
]
