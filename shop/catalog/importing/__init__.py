"""A catalogue file is read into rows, the rows become a plan, and the plan is written in one transaction."""

from .columns import Question as Question
from .planning import plan_import as plan_import
from .plans import Plan as Plan
from .problems import BadFile as BadFile
from .problems import BadRows as BadRows
from .reading import read_file as read_file
from .writing import write_plan as write_plan
