"""What another analysis may use of schedules: the balanced one, as an array."""

from xlbridge.analyses.schedule.maths.arranging import arrange

__all__ = ["arrange"]
