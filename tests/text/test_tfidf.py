import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from reread.text.tfidf import classic_idf, sublinear_tf, tfidf


@pytest.mark.parametrize("smooth", [True, False])
def test_weights_agree_with_scikit_learn(smooth):
    counts = np.random.default_rng(0).poisson(0.7, (30, 12))
    counts[4] = 0
    reference = TfidfTransformer(smooth_idf=smooth, sublinear_tf=True).fit_transform(counts)
    document, term = counts.nonzero()
    idf = classic_idf((counts > 0).sum(axis=0), len(counts), smooth=smooth)
    weights = tfidf(sublinear_tf(counts[document, term]), idf[term], document)
    assert weights == pytest.approx(reference.toarray()[document, term], abs=1e-6)


def test_a_document_with_no_terms_has_no_weights():
    assert len(tfidf(sublinear_tf([]), classic_idf([], 3))) == 0
