"""The Celery application. Its messages only wake a run; the database holds the truth."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "designer.settings")
app = Celery("hotplate", include=["designer.runs.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
