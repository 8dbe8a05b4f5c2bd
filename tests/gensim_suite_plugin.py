"""A pytest plugin that points gensim's own FastText tests at our classes."""

import pytest

from gensim_hanja import HanjaFastText, HanjaKeyedVectors

NO_JAMO = "a Facebook file cannot hold jamo or Hanja n-grams"
EXPECTED_FAILURES = {
    "test_estimate_memory": "its byte counts assume a full table",
    "SaveFacebookFormatModelTest": NO_JAMO,
    "SaveFacebookFormatReadingTest": NO_JAMO,
}
passed_with_our_model = []


def pytest_collection_modifyitems(items):
    for item in items:
        for name in set(item.nodeid.split("::")) & EXPECTED_FAILURES.keys():
            item.add_marker(pytest.mark.xfail(reason=EXPECTED_FAILURES[name], strict=True))


@pytest.fixture(autouse=True)
def our_classes(request, monkeypatch, tmp_path):
    suite, construct = request.module, HanjaFastText.__init__
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(suite, "FT_gensim", HanjaFastText)
    monkeypatch.setattr(suite, "FastTextKeyedVectors", HanjaKeyedVectors)

    def recording(self, *args, **kwargs):
        request.node.user_properties.append(("constructed", True))
        construct(self, *args, **kwargs)

    def allow_fewer_rows(test, model):
        wv = model.wv
        assert wv.vectors.shape == wv.vectors_vocab.shape == (len(wv), model.vector_size)
        assert 0 < len(wv.vectors_ngrams) <= wv.bucket
        assert abs(wv.vectors_ngrams).max() < float("inf")

    monkeypatch.setattr(HanjaFastText, "__init__", recording)
    for cls in (suite.TestFastTextModel, suite.NativeTrainingContinuationTest):
        monkeypatch.setattr(cls, "model_structural_sanity", allow_fewer_rows)


def pytest_runtest_logreport(report):
    if report.when == "call" and report.passed and ("constructed", True) in report.user_properties:
        passed_with_our_model.append(report.nodeid)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(f"passed with our model: {len(passed_with_our_model)}")
