"""Classifiers: what is explained is one class's probability."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn import ensemble, metrics
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.inspection import partial_dependence, permutation_importance
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

from helpers import explain, holdout, train_model
from helpers.explaining import what_if
from tests.shapley_by_hand import CATEGORY, FILLED, LEVELS, TEXT, UNITS, enumerated

NOISY = UNITS + np.random.default_rng(1).normal(0, 4, len(UNITS))
TWO = pd.Series(np.where(NOISY > 12, "sold out", "left over"))
THREE = pd.Series(np.digitize(NOISY, [8, 16]) * 10)


def boost():
    return ensemble.HistGradientBoostingClassifier(max_iter=5, min_samples_leaf=5)


def logistic():
    numbers = make_pipeline(SimpleImputer(add_indicator=True), StandardScaler())
    return make_pipeline(
        make_column_transformer((OneHotEncoder(), ["store"]), remainder=numbers), LogisticRegression()
    )


@pytest.mark.parametrize("y", [TWO, TWO == "sold out", TWO.astype("category"), (TWO == "sold out") * 1.0])
def test_labels_of_any_type_give_scikit_learns_log_loss_importance(y):
    fitted = boost().fit(FILLED, y)
    model = holdout(fitted, FILLED, y)
    assert model.label == fitted.classes_[1]
    peer = permutation_importance(fitted, FILLED, y, scoring="neg_log_loss", n_repeats=2, random_state=0)
    found = explain(model, n_perm=2).set_index("feature")["importance"]
    assert found[list(FILLED)].tolist() == pytest.approx(peer.importances_mean)


@pytest.mark.parametrize("worth_reading", [0, np.inf])
@pytest.mark.parametrize(
    "estimator",
    [boost(), ensemble.GradientBoostingClassifier(n_estimators=3), ensemble.RandomForestClassifier(3)],
)
@pytest.mark.parametrize(("y", "label"), [(TWO, "left over"), (THREE, 0), (THREE, 20)])
def test_curves_are_probabilities_of_the_label(estimator, y, label, worth_reading, monkeypatch):
    monkeypatch.setattr(what_if, "WORTH_READING", worth_reading)
    model = holdout(estimator.fit(FILLED, y), FILLED, y, label=label)
    peer = partial_dependence(estimator, FILLED, ["lag"], method="brute", response_method="predict_proba")
    expected = 1 - peer.average[0] if y is TWO else peer.average[label // 10]
    assert explain(model, "pdp", ["lag"])["effect"].tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("estimator", "X", "y", "label", "scale"),
    [
        (boost(), CATEGORY, TWO, "sold out", "logit"),
        (boost(), CATEGORY, TWO, "left over", "logit"),
        (boost(), CATEGORY, THREE, 20, "score"),
        (ensemble.GradientBoostingClassifier(n_estimators=3), FILLED, TWO, "sold out", "logit"),
        (ensemble.GradientBoostingClassifier(n_estimators=3), FILLED, THREE, 0, "score"),
        (ensemble.RandomForestClassifier(3, bootstrap=False), FILLED, THREE, 20, "identity"),
        (ensemble.ExtraTreesClassifier(3, max_depth=5), FILLED, TWO, "left over", "identity"),
        (logistic(), TEXT, TWO, "sold out", "logit"),
        (logistic(), TEXT, TWO, "left over", "logit"),
    ],
)
def test_shap_is_the_shapley_value_on_the_scale_that_it_names(estimator, X, y, label, scale):
    place = list(estimator.fit(X, y).classes_).index(label)
    probability = estimator.predict_proba(X)[:, place]
    table = explain(holdout(estimator, X, y, label=label), "shap", rows=X.iloc[[131]])
    assert set(table["scale"]) == {scale}
    if scale == "score":
        assert table["probability"].tolist() == pytest.approx([probability[131]] * 4)
        on_scale = estimator.decision_function(X)[:, place]
    else:
        on_scale = logit(probability) if scale == "logit" else probability
    base, values = enumerated(on_scale, 131)
    assert [table["base"][0], *table["shap"]] == pytest.approx([base, *values], abs=1e-9)


@pytest.mark.parametrize("estimator", [GaussianNB(), LogisticRegression(), boost()])
@pytest.mark.filterwarnings("ignore:lbfgs")
def test_against_a_reference_shap_is_in_probability(estimator):
    model = holdout(estimator.fit(FILLED, TWO), FILLED, TWO)
    table = explain(model, "shap", list(LEVELS), rows=FILLED.iloc[[77]], reference=FILLED)
    assert set(table["scale"]) == {"identity"}
    assert table["shap"].tolist() == pytest.approx(enumerated(estimator.predict_proba(FILLED)[:, 1], 77)[1])


@pytest.mark.parametrize("estimator", [GaussianNB(), LinearRegression()])
@pytest.mark.parametrize(
    "score",
    [
        metrics.roc_auc_score,
        metrics.average_precision_score,
        metrics.f1_score,
        lambda actual, forecast: metrics.accuracy_score(actual, forecast > 0.5),
        lambda actual, forecast: -metrics.log_loss(actual, forecast),
        lambda actual, forecast: np.corrcoef(actual, forecast)[0, 1],
    ],
)
def test_a_score_would_reverse_the_ranking_and_is_refused(estimator, score):
    y = (TWO == "sold out") * 1
    with pytest.raises(ValueError, match="perfect forecast a higher number"):
        explain(holdout(estimator.fit(FILLED, y), FILLED, y), metric=score)


def test_one_minus_a_score_is_a_loss():
    fitted = GaussianNB().fit(FILLED, TWO)
    found = explain(holdout(fitted, FILLED, TWO), metric=lambda y, p: 1 - metrics.roc_auc_score(y, p))
    peer = permutation_importance(fitted, FILLED, TWO, scoring="roc_auc", random_state=0)
    assert found["importance"].tolist() == pytest.approx(sorted(peer.importances_mean, reverse=True))


def test_train_model_fits_a_classifier_on_its_own_labels():
    model = train_model(
        FILLED.assign(y=THREE), "y", list(LEVELS), algorithm=GaussianNB(), time=None, label=20
    )
    assert model.predict(FILLED) == pytest.approx(GaussianNB().fit(FILLED, THREE).predict_proba(FILLED)[:, 2])
    assert all(fold.y.tolist() == (THREE[fold.X.index] == 20).tolist() for fold in model.folds)


def test_what_is_wrong_with_a_classifier_is_named():
    fitted = GaussianNB().fit(FILLED, TWO)
    for estimator, y, label, cause in [
        (fitted, TWO, "gone", "no class 'gone'.*'left over', 'sold out'"),
        (fitted, (TWO == "sold out") * 1, None, "y holds [01], but the classifier's classes"),
        (fitted, TWO.shift(), None, "missing in 1 of"),
        (LinearSVC().fit(FILLED, TWO), TWO, None, "no probabilities"),
        (LinearRegression().fit(FILLED, UNITS), UNITS, 1, "is a regressor"),
        (ensemble.RandomForestClassifier(1).fit(FILLED, np.c_[THREE, THREE]), THREE, None, "one output"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            holdout(estimator, FILLED, y, label=label)
