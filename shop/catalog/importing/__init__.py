"""A catalogue file is read into rows, the rows become a plan, and the plan is written in one transaction."""

from .planning import plan_import
from .plans import Plan
from .problems import BadFile, BadRows
from .reading import read_file
from .writing import write_plan

__all__ = ["BadFile", "BadRows", "Plan", "plan_import", "read_file", "write_plan"]
