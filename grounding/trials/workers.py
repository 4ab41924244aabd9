from celery import shared_task

from grounding.trials import replay


@shared_task(time_limit=600)
def continue_trial(trial_id: str) -> None:
    replay.continue_trial(trial_id)
