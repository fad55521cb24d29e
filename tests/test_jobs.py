"""Steps of whole jobs that lead from one page to another."""

import pickle

import twcore
from tests.pages import open_page, said, visiting
from tests.ways import drop, press, uploading
from twcore.ui.uploads import shelf


def test_two_models_share_a_corpus_are_named_compared_and_found_after_a_restart(
    pipelines, prepared, sample, tmp_path
):
    sample.to_csv(tmp_path / "corpus.csv", index=False)
    for name in ("nmf", "lda"):
        (tmp_path / f"{name}.pkl").write_bytes(pickle.dumps(pipelines[name]))
    with uploading(is_local=True) as app:
        drop(app, tmp_path / "nmf.pkl", tmp_path / "corpus.csv")
        press(app, "Open the model")
        drop(app, tmp_path / "lda.pkl")
        next(toggle for toggle in app.toggle if "The same as" in toggle.label).set_value(True).run()
        press(app, "Open the model")
        app.switch_page("pages/upload.py").run().main.text_input[0].set_value("Mine").run()
        assert "Start with Mine" in said(app.switch_page("pages/compare.py").run().markdown)
        (first, _), (second, _) = shelf.own_shelf().titles().items()
        press(app, "Open it")
        assert app.session_state["place"].model == first
    opened = twcore.load(shelf.own_shelf().bundle(second))
    assert twcore.tables.shares_by_name(opened).equals(
        twcore.tables.shares_by_name(prepared["lda"])
    )
    with visiting(is_local=True) as app:
        assert app.run().session_state["place"].model == second


def test_a_table_of_metadata_replaces_no_texts(prepared, tmp_path):
    data = prepared["nmf"]
    own = twcore.from_matrices(
        topic_term=data.topic_term,
        vocab=data.vocab,
        document_topic=data.document_topic,
        corpus=data.texts,
    )
    twcore.save(own, tmp_path / "m.loom")
    data.metadata[["president", "date"]].to_csv(tmp_path / "more.csv", index=False)
    with uploading(is_local=True) as app:
        drop(app, tmp_path / "m.loom", tmp_path / "more.csv")
        press(app, "Open the model")
    opened = twcore.load(shelf.own_shelf().bundle(*shelf.own_shelf().titles()))
    assert opened.texts.equals(data.texts)
    assert list(opened.metadata) == ["president", "date"]


def test_export_says_whether_a_test_goes_along(prepared):
    assert "include no test" in said(open_page(prepared["nmf"], "export").markdown)
    app = open_page(prepared["nmf"], "export", by="party", focus="Democratic", cluster="speech")
    assert "Democratic less the rest; clustered by speech; n = " in said(app.markdown)


def test_a_fits_settings_can_be_taken_up_again(sample):
    data = twcore.fit(sample.head(60), 2, stem=True, stop_words="congress war")
    with visiting({"m": data}) as app:
        press(app.run().switch_page("pages/fit.py").run(), "Use the open model's settings")
        assert app.text_input("fit-stops").value == "congress war"
        assert app.toggle("fit-stem").value
