"""Toddlers' vocabulary, from the checklists that parents fill in (MacArthur-Bates CDIs).

lexage.cdi.percentile(age=24, score=281)
lexage.cdi.score("my-lab.xlsx")
lexage.fit(lexage.cdi.aoa("responses.csv"))
"""

from lexage.cdi.checklists import ByAge, Checklists
from lexage.cdi.choices import Choices
from lexage.cdi.corrections import size
from lexage.cdi.generative import VocabularyFit, fit
from lexage.cdi.mcmurray import McMurray
from lexage.cdi.percentiles import Growth, check_percentiles, growth, percentile
from lexage.cdi.rank_curves import RankCurves, ranks
from lexage.cdi.reading import read
from lexage.cdi.scoring import score
from lexage.cdi.simulation import Simulation, simulate
from lexage.cdi.word_ages import aoa

__all__ = [
    "ByAge",
    "Checklists",
    "Choices",
    "Growth",
    "McMurray",
    "RankCurves",
    "Simulation",
    "VocabularyFit",
    "aoa",
    "check_percentiles",
    "fit",
    "growth",
    "percentile",
    "ranks",
    "read",
    "score",
    "simulate",
    "size",
]
