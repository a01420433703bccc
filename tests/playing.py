"""Playing games without a database."""

from pathlib import Path

from analysis.figures import ArmFigures
from assay.playing import job_maker
from sim.arms import Arm
from sim.chunks import Table
from strategies.specs import read_strategy


def arm_of(variant, line_up, number=0):
    names = (line_up * variant.seats)[: variant.seats]
    return Arm(number, variant, tuple(read_strategy(name, variant, Path()) for name in names))


def table_of(variant, line_up, seed=0, logged=0):
    return Table(job_maker(seed, logged)(arm_of(variant, line_up)))


def play(variant, line_up, deals, seed=0, logged=0):
    return table_of(variant, line_up, seed, logged).play(deals)


def figures_of(table, deals):
    return ArmFigures(table.job.arm, table.play(deals).totals)
