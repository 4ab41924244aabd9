"""Celery only wakes workers: the work itself is rows in PostgreSQL (see core/jobs.py)."""

import gc
import os

os.environ["DJANGO_SETTINGS_MODULE"] = "hcp_site.settings"
# `hcp up` has run the system checks already, and each worker would import every view to repeat them.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

from celery import Celery
from celery.signals import setup_logging, task_prerun
from django.conf import settings
from django.db import close_old_connections

# The web server imports this too. By default each request or task would be searched for cycles many times over.
gc.set_threshold(20_000)

app = Celery("hcp")
app.conf.update(
    broker_url=settings.REDIS_URL.replace("unix://", "redis+socket://"),
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue="deliveries",
    task_ignore_result=True,
    # A request must not hang on Redis: the sweep wakes whatever was not announced.
    task_publish_retry=False,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    # A worker process loads its models before it reports for work.
    worker_proc_alive_timeout=600,
    imports=["hcp_site.operations.heartbeat"],
    beat_schedule={},
    # Celery would open a database connection for each task, which costs as much as a verification.
    CELERY_DB_REUSE_MAX=1000,
)
task_prerun.connect(lambda **_: close_old_connections(), weak=False)
app.set_default()
# With a receiver on this signal, Celery leaves Django's logging as it is.
setup_logging.connect(lambda **_: None, weak=False)
app.autodiscover_tasks(related_name="workers")
