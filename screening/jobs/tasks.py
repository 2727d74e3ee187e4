from celery import shared_task
from django.apps import apps

from screening.jobs import running
from screening.models.jobs import job_models


@shared_task
def run_job(model_label: str, job_id: int) -> None:
    running.run(apps.get_model(model_label), job_id)


@shared_task
def recover_jobs() -> None:
    for model in job_models():
        running.recover(model)
