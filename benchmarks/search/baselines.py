"""What a user would build without Lexicon: the nearest gloss by TF-IDF, or by a sentence encoder."""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from lexicon import encoders
from lexicon.text.spelling import normalized, normalized_all

_DEPTH = 100


class Baselines:
    """With `drops_own`, a description's own words are left out of its answers, which helps in English."""

    def __init__(self, db, name, drops_own):
        rows = db.sql(
            "select min(gloss), array_agg(word) from senses where dictionary = %s group by id order by id",
            [name],
        )
        self.glosses, self.headwords = zip(*rows, strict=True)
        self._drops_own = drops_own

    def tfidf(self, with_headwords=False, **options):
        named = (
            f"{' '.join(words)} {gloss}" for words, gloss in zip(self.headwords, self.glosses, strict=True)
        )
        vectoriser = TfidfVectorizer(sublinear_tf=True, dtype=np.float32, **options)
        matrix = vectoriser.fit_transform(
            normalized_all(list(named) if with_headwords else self.glosses)
        ).T.tocsr()
        return lambda texts: self._ranked(
            texts, ((row @ matrix).toarray()[0] for row in vectoriser.transform(normalized_all(texts)))
        )

    def encoder(self, name):
        model = encoders.load(name, quantised=True)
        matrix = model.encode(self.glosses)
        return lambda texts: self._ranked(texts, model.encode(texts) @ matrix.T)

    def _ranked(self, texts, scores):
        for text, its_scores in zip(texts, scores, strict=True):
            own = set(normalized(text).split()) if self._drops_own else ()
            top = np.argpartition(-its_scores, min(3 * _DEPTH, len(its_scores) - 1))[: 3 * _DEPTH]
            words = (word for sense in top[np.argsort(-its_scores[top])] for word in self.headwords[sense])
            yield [key for key in dict.fromkeys(normalized_all(list(words))) if key not in own][:_DEPTH]
