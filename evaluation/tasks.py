"""Where Celery finds this app's tasks."""

from evaluation.live.probing import probe, probe_held_arms

__all__ = ["probe", "probe_held_arms"]
