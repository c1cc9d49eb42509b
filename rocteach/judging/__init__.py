"""Marks for one function: the same whether it runs here or behind a stand-in."""

from rocteach.judging.marking import StandIn, judge
from rocteach.judging.verdict import Verdict

__all__ = ["StandIn", "Verdict", "judge"]
