"""The Celery worker and the scheduler, which do the service's queued jobs."""
