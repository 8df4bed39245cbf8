"""Word vectors from a corpus's own neighbouring words, for when there is no GloVe file.

From random embeddings, a short run learns too little about words to make up for their noise.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from generation.next_line.glove import WordVectors
from generation.next_line.lexicon import FIRST_WORD, Lexicon
from generation.text import WORD

_CONTEXTS, _SPREAD = 4000, 0.3  # the commonest ids; the standard deviation of a vector's numbers
# A rare word's vector would give away the very words that follow it in training.
_HALF_TRUSTED_COUNT = 20


def learn_vectors(lines: Sequence[str], lexicon: Lexicon, size: int) -> WordVectors:
    """The SVD of each word's positive mutual information with the words on either side of it."""
    ids = np.array([n for line in lines for n in (*map(lexicon.id_of, WORD.findall(line)), 0)])
    sides = []
    for words, beside in ((ids[:-1], ids[1:]), (ids[1:], ids[:-1])):
        pairs = (np.ones(len(words), np.float32), (words, beside.clip(max=_CONTEXTS)))
        counts = sparse.coo_array(pairs, shape=(lexicon.size, _CONTEXTS + 1))
        counts.sum_duplicates()
        shares = counts.sum(axis=0) ** 0.75
        expected = counts.sum(axis=1)[counts.row] * (shares / shares.sum())[counts.col]
        counts.data = np.log(counts.data / expected).clip(min=0)
        sides.append(counts)
    left, strengths, _ = randomized_svd(sparse.hstack(sides, "csr"), size, random_state=0)
    vectors = left * strengths**0.5
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9
    seen = np.bincount(ids, minlength=lexicon.size)[:, None]
    vectors -= np.average(vectors, axis=0, weights=seen[:, 0])
    vectors *= _SPREAD * size**0.5 * seen / (seen + _HALF_TRUSTED_COUNT)
    padded = np.pad(vectors, ((0, 0), (0, size - vectors.shape[1])))  # a tiny lexicon has fewer
    return WordVectors(lexicon.words, padded[FIRST_WORD:].astype(np.float32))
