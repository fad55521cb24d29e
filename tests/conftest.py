import os
import warnings

import pytest
from hypothesis import HealthCheck, settings
from sklearn.decomposition import NMF, LatentDirichletAllocation, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline

import twcore
from tests.ways import WAYS
from twcore.examples import EXAMPLE
from twcore.storage import bundle

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=100,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share its fixtures, and two cores are too few for two browsers."""
    for item in items:
        is_in_browser = item.path.parent.name == "browser"
        item.add_marker(pytest.mark.xdist_group("browser" if is_in_browser else item.path.stem))


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nA skipped test fails CI.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_own_store(tmp_path_factory):
    os.environ["TOPICLOOM_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLOOM_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(params=WAYS)
def way(request):
    return WAYS[request.param]


@pytest.fixture(scope="session")
def example():
    return bundle.read(EXAMPLE)


@pytest.fixture(scope="session")
def paragraphs(example):
    return example.metadata.assign(id=example.corpus.ids, text=example.texts)


@pytest.fixture(scope="session")
def sample(paragraphs):
    return paragraphs.sample(600, random_state=0).sort_index().reset_index(drop=True)


@pytest.fixture(scope="session")
def pipelines(sample):
    options = {"min_df": 5, "stop_words": "english"}
    steps = {
        "lda": (CountVectorizer(**options), LatentDirichletAllocation(6, random_state=0)),
        "nmf": (TfidfVectorizer(**options), NMF(6, random_state=0)),
        "lsa": (TfidfVectorizer(**options), TruncatedSVD(6, random_state=0)),
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return {name: make_pipeline(*parts).fit(sample["text"]) for name, parts in steps.items()}


@pytest.fixture(scope="session")
def prepared(pipelines, sample):
    return {name: twcore.prepare(model, sample, time="date") for name, model in pipelines.items()}
