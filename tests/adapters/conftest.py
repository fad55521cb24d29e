import numpy as np
import pytest
import torch
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

from tests.adapters.encoder import Encoder


@pytest.fixture(scope="session")
def texts(sample):
    return sample["text"].tolist()


@pytest.fixture(scope="session")
def encoder(texts):
    steps = TfidfVectorizer(min_df=2, stop_words="english"), TruncatedSVD(24, random_state=0)
    torch.manual_seed(0)
    return Encoder(make_pipeline(*steps, Normalizer()).fit(texts), torch.nn.Linear(24, 24))


@pytest.fixture(scope="session")
def embeddings(encoder, texts):
    return np.asarray(encoder.encode(texts))
