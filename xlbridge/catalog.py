"""Every analysis. The command line, the add-ins and the reference page are built from this list."""

from xlbridge.analyses.classes.declaration import CLASSES
from xlbridge.analyses.kansei.declaration import KANSEI
from xlbridge.analyses.plan.declaration import PLAN
from xlbridge.analyses.prereq.declaration import PREREQ
from xlbridge.analyses.quantile.declaration import QUANTILE
from xlbridge.analyses.rank.declaration import RANK
from xlbridge.analyses.rules.declaration import RULES

ANALYSES = {analysis.command: analysis for analysis in (CLASSES, RULES, KANSEI, RANK, PLAN, QUANTILE, PREREQ)}
