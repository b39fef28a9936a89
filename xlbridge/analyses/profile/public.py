"""What another analysis may use of profiles."""

from xlbridge.analyses.profile.charts import profile_lines
from xlbridge.analyses.profile.factors import FactorChoices, Factors, factors_of, too_few

__all__ = ["FactorChoices", "Factors", "factors_of", "profile_lines", "too_few"]
