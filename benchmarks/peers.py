"""What a user would run without lexage, on the files that speed.py prepares.

Each imports its libraries when called, so that a first call is timed with them.
"""

from pathlib import Path


def look_up() -> object:
    import pandas as pd
    import simplemma

    ages = pd.read_csv("ages.csv", keep_default_na=False).set_index("word")
    words = Path("words.txt").read_text("utf-8").lower().splitlines()
    return ages.reindex([simplemma.lemmatize(word, "en") for word in words])


def _new_text() -> str:
    """textstat remembers whole texts, which would make a second call free."""
    vars(_new_text)["calls"] = calls = vars(_new_text).get("calls", 0) + 1
    return Path("text.txt").read_text("utf-8") + " a" * calls


def flesch() -> object:
    import textstat

    return textstat.flesch_reading_ease(_new_text())


def difficult_words() -> object:
    import textstat

    return textstat.difficult_words_list(_new_text())


def forest(folds: int = 0) -> object:
    """Age of Exposure's, as its authors' code sets it, on features that are ready made."""
    import polars as pl
    from sklearn.ensemble import RandomForestRegressor
    from sklearn.model_selection import cross_val_score

    from lexage import Exposure

    features = Exposure.load().features.fill_null(0)
    rows = pl.read_csv("ratings.csv").join(features, "word")
    x, y = rows.drop("word", "rating").to_numpy(), rows["rating"].to_numpy()
    model = RandomForestRegressor(n_jobs=-1)
    if folds:
        return cross_val_score(model, x, y, cv=folds)
    return model.fit(x, y).predict(features.drop("word").to_numpy())


def _paragraphs() -> list[list[str]]:
    """Without stop words, as lexage's are."""
    import polars as pl
    from gensim.parsing.preprocessing import STOPWORDS
    from gensim.utils import simple_preprocess

    lines = pl.read_parquet("corpus.parquet")["text"].str.split("\n").explode().drop_nulls()
    return [[w for w in simple_preprocess(line) if w not in STOPWORDS] for line in lines if line]


def word2vec(stages: int) -> object:
    from gensim.models import Word2Vec

    text = _paragraphs()
    ends = (len(text) * stage // stages for stage in range(1, stages + 1))
    return [Word2Vec(text[:end], vector_size=300, workers=2) for end in ends]


def lsa() -> object:
    from gensim.corpora import Dictionary
    from gensim.models import LogEntropyModel, LsiModel

    from lexage import LSA

    words = Dictionary(text := _paragraphs())
    words.filter_extremes(no_below=LSA().min_count, no_above=1)
    counts = [bag for paragraph in text if (bag := words.doc2bow(paragraph))]
    return LsiModel(LogEntropyModel(counts)[counts], LSA().dimensions, words)


def counts() -> object:
    import polars as pl
    from sklearn.feature_extraction.text import CountVectorizer

    books = pl.read_parquet("books.parquet").group_by("author").agg(pl.col("text").str.join("\n"))
    return CountVectorizer().fit_transform(books["text"])


def item_curves(rows: object = None) -> list[float]:
    """A statsmodels fit for each item."""
    import polars as pl
    import statsmodels.api as sm

    rows = pl.read_parquet("checklists.parquet") if rows is None else rows
    ages = []
    for item in rows.select("item_id", "age", "produces").drop_nulls().partition_by("item_id"):
        design = sm.add_constant(item["age"].to_numpy())
        line = sm.GLM(item["produces"].to_numpy(), design, sm.families.Binomial()).fit().params
        ages.append(-line[0] / line[1])
    return ages
