"""The project's Kedro hooks."""

from au_pipeline.pipelines.announcements import AnnouncementHooks
from au_pipeline.pipelines.tracking import TrackingHooks

__all__ = ["AnnouncementHooks", "TrackingHooks"]
