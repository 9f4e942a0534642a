"""The names that `workbench` offers."""

from workbench.api import check, load, mine, run
from workbench.constraints import Constraint
from workbench.context import Context
from workbench.data.cases import Cases, Fold
from workbench.data.differences import Differences
from workbench.data.groups import Groups
from workbench.data.item_lists import ItemLists
from workbench.data.itemsets import Itemsets
from workbench.data.labels import Labels
from workbench.data.mentions import Mentions
from workbench.data.patterns import Patterns
from workbench.data.result import Result
from workbench.data.rules import Rules
from workbench.data.spelling import Case, Spellings
from workbench.data.transactions import Transactions
from workbench.errors import InputError, LimitError, PipelineError, PluginError, WorkbenchError
from workbench.events import Event
from workbench.hookspecs import API_VERSION, hookimpl
from workbench.measures import Measure
from workbench.mining import ItemsetMiner, Request
from workbench.record import Branch, Run, StepRecord
from workbench.saving.folder import RunFolder
from workbench.steps import (
    Encoder,
    Engine,
    Filter,
    Link,
    Loader,
    Miner,
    Reader,
    Reporter,
    RunLoader,
    Step,
    Validator,
)
from workbench.views import View

__all__ = [
    "API_VERSION",
    "Branch",
    "Case",
    "Cases",
    "Constraint",
    "Context",
    "Differences",
    "Encoder",
    "Engine",
    "Event",
    "Filter",
    "Fold",
    "Groups",
    "InputError",
    "ItemLists",
    "ItemsetMiner",
    "Itemsets",
    "Labels",
    "LimitError",
    "Link",
    "Loader",
    "Measure",
    "Mentions",
    "Miner",
    "Patterns",
    "PipelineError",
    "PluginError",
    "Reader",
    "Reporter",
    "Request",
    "Result",
    "Rules",
    "Run",
    "RunFolder",
    "RunLoader",
    "Spellings",
    "Step",
    "StepRecord",
    "Transactions",
    "Validator",
    "View",
    "WorkbenchError",
    "check",
    "hookimpl",
    "load",
    "mine",
    "run",
]
