"""The scikit-learn base of the estimators that hold word vectors."""

from typing import Any

from sklearn.base import BaseEstimator, clone


class VectorEstimator(BaseEstimator):
    """Its clones share `wv` and `tokenizer`, which it only reads and which may be gigabytes."""

    def __sklearn_clone__(self) -> "VectorEstimator":
        parameters = {
            name: value if name in ("wv", "tokenizer") else clone(value, safe=False)
            for name, value in self.get_params(deep=False).items()
        }
        twin = type(self)(**parameters)
        for name in ("_sklearn_output_config", "_metadata_request"):  # As `clone` itself does.
            if hasattr(self, name):
                setattr(twin, name, clone(getattr(self, name), safe=False))
        return twin

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
