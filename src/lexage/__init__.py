"""When a word is learned, estimated from the language that people meet.

    lexage.age("dog")
    lexage.score("story.txt")
    lexicon = lexage.fit("ratings.csv")
    lexage.ages(["dog", "ephemeral"], lexicon=lexicon)

Names are imported on first use, so that looking up a word loads nothing that training needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexage import cdi as cdi
    from lexage.corpus.corpus import Corpus as Corpus
    from lexage.corpus.encode import encode as encode
    from lexage.errors import LexageError as LexageError
    from lexage.estimate.analyses import ablation as ablation
    from lexage.estimate.analyses import correlations as correlations
    from lexage.estimate.analyses import disparity as disparity
    from lexage.estimate.analyses import importance as importance
    from lexage.estimate.analyses import predictions as predictions
    from lexage.estimate.analyses import trajectories as trajectories
    from lexage.estimate.baselines import baselines as baselines
    from lexage.estimate.baselines import indices as indices
    from lexage.estimate.combinations import russo_table as russo_table
    from lexage.estimate.evaluate import evaluate as evaluate
    from lexage.estimate.experiments import compare as compare
    from lexage.estimate.experiments import reliability as reliability
    from lexage.estimate.explain import explain as explain
    from lexage.estimate.fit import fit as fit
    from lexage.estimate.learning_curve import learning_curve as learning_curve
    from lexage.experience.compare import compare_subcorpora as compare_subcorpora
    from lexage.experience.count import count_experience as count_experience
    from lexage.experience.optimize import Optimized as Optimized
    from lexage.experience.optimize import optimize as optimize
    from lexage.experience.own_counts import import_counts as import_counts
    from lexage.experience.similarity import Similarity as Similarity
    from lexage.experience.similarity import vocabulary_similarity as vocabulary_similarity
    from lexage.experience.table import Experience as Experience
    from lexage.exposure.exposure import Exposure as Exposure
    from lexage.exposure.train import train as train
    from lexage.grading.grade import evaluate_grader as evaluate_grader
    from lexage.grading.grade import fit_grader as fit_grader
    from lexage.grading.grade import grade as grade
    from lexage.grading.grader import Grader as Grader
    from lexage.grading.lists import compare_lists as compare_lists
    from lexage.lexicon.draws import draws as draws
    from lexage.lexicon.lexicon import Lexicon as Lexicon
    from lexage.lexicon.lexicon import age as age
    from lexage.lexicon.lexicon import ages as ages
    from lexage.memory.association import association_task as association_task
    from lexage.memory.category import category_task as category_task
    from lexage.memory.recall import recall_task as recall_task
    from lexage.memory.result import TaskResult as TaskResult
    from lexage.memory.vocabulary import vocabulary_task as vocabulary_task
    from lexage.ratings.ratings import Ratings as Ratings
    from lexage.ratings.ratings import read_ratings as read_ratings
    from lexage.reading.hard import hard_batches as hard_batches
    from lexage.reading.hard import hard_words as hard_words
    from lexage.reading.score import score as score
    from lexage.reading.score import score_batches as score_batches
    from lexage.reading.texts import read_texts as read_texts
    from lexage.scheduler import cluster as cluster
    from lexage.spaces.beagle import Beagle as Beagle
    from lexage.spaces.build import add_spaces as add_spaces
    from lexage.spaces.build import train_space as train_space
    from lexage.spaces.lda import LDA as LDA
    from lexage.spaces.lsa import LSA as LSA
    from lexage.spaces.lsa import WordMaturity as WordMaturity
    from lexage.spaces.meaning import neighbours as neighbours
    from lexage.spaces.meaning import text_vectors as text_vectors
    from lexage.spaces.space import Space as Space
    from lexage.spaces.space import StageModel as StageModel
    from lexage.spaces.word2vec import Word2Vec as Word2Vec
    from lexage.stimuli.design import Design as Design
    from lexage.stimuli.match import Stimuli as Stimuli
    from lexage.stimuli.match import match as match
    from lexage.web.pages import report as report

__version__ = "0.1.0"

_NAMES = {
    "corpus.corpus": "Corpus",
    "corpus.encode": "encode",
    "errors": "LexageError",
    "estimate.analyses": "ablation correlations disparity importance predictions trajectories",
    "estimate.baselines": "baselines indices",
    "estimate.combinations": "russo_table",
    "estimate.evaluate": "evaluate",
    "estimate.experiments": "compare reliability",
    "estimate.explain": "explain",
    "estimate.fit": "fit",
    "estimate.learning_curve": "learning_curve",
    "experience.compare": "compare_subcorpora",
    "experience.count": "count_experience",
    "experience.optimize": "Optimized optimize",
    "experience.own_counts": "import_counts",
    "experience.similarity": "Similarity vocabulary_similarity",
    "experience.table": "Experience",
    "exposure.exposure": "Exposure",
    "exposure.train": "train",
    "grading.grade": "evaluate_grader fit_grader grade",
    "grading.grader": "Grader",
    "grading.lists": "compare_lists",
    "lexicon.draws": "draws",
    "lexicon.lexicon": "Lexicon age ages",
    "memory.association": "association_task",
    "memory.category": "category_task",
    "memory.recall": "recall_task",
    "memory.result": "TaskResult",
    "memory.vocabulary": "vocabulary_task",
    "ratings.ratings": "Ratings read_ratings",
    "reading.hard": "hard_batches hard_words",
    "reading.score": "score score_batches",
    "reading.texts": "read_texts",
    "scheduler": "cluster",
    "spaces.beagle": "Beagle",
    "spaces.build": "add_spaces train_space",
    "spaces.lda": "LDA",
    "spaces.lsa": "LSA WordMaturity",
    "spaces.meaning": "neighbours text_vectors",
    "spaces.space": "Space StageModel",
    "spaces.word2vec": "Word2Vec",
    "stimuli.design": "Design",
    "stimuli.match": "Stimuli match",
    "web.pages": "report",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "cdi":
        return import_module("lexage.cdi")
    if name not in _HOMES:
        raise AttributeError(f"module 'lexage' has no attribute {name!r}")
    return getattr(import_module(f"lexage.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "cdi"]
