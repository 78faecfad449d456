"""Read scikit-learn's trees, forests and boosting. Most of what this needs is in private attributes."""

from typing import Any

import numpy as np
from sklearn import ensemble, tree
from sklearn.utils import check_array, get_tags

from helpers.trees.nodes import Ensemble, Tree, Unreadable, constant, make_tree
from helpers.trees.pipelines import dense

SCALES = {"IdentityLink": "identity", "LogLink": "log", "LogitLink": "logit", "MultinomialLogit": "score"}


def read(model: Any, position: int) -> Ensemble:
    """A forest's leaves hold each class's probability, of which that at `position` is read."""
    if isinstance(model, ensemble.HistGradientBoostingRegressor | ensemble.HistGradientBoostingClassifier):
        by_class = zip(model._baseline_prediction[0], *model._predictors, strict=True)
        sums = [[constant(start), *map(_histogram_tree, trees)] for start, *trees in by_class]
        is_category = np.zeros(model.n_features_in_, bool) | (
            model.is_categorical_ is not None and model.is_categorical_
        )
        order = np.argsort(~is_category, kind="stable")  # the model moves its categories first
        return Ensemble(
            sums, _scale(model), lambda data: model._preprocess_X(dense(data), reset=False), order
        )

    def encode(data: Any) -> np.ndarray:  # these trees compare 32-bit floats
        finite = "allow-nan" if get_tags(model).input_tags.allow_nan else True
        return check_array(dense(data), dtype=np.float32, ensure_all_finite=finite)

    if getattr(model, "is_categorical_", None) is not None:
        raise Unreadable
    if isinstance(model, ensemble._gb.BaseGradientBoosting) and model.init in (None, "zero"):
        starts = model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0]
        by_class = zip(starts, *model.estimators_, strict=True)
        sums = [
            [constant(start), *(_tree(one, 0, model.learning_rate) for one in trees)]
            for start, *trees in by_class
        ]
        return Ensemble(sums, _scale(model), encode, slice(None))
    if isinstance(model, ensemble._forest.BaseForest | tree.BaseDecisionTree):
        trees = getattr(model, "estimators_", [model])
        return Ensemble(
            [[_tree(one, position, 1 / len(trees)) for one in trees]], "identity", encode, slice(None)
        )
    raise Unreadable


def _scale(model: Any) -> str:
    return SCALES.get(type(model._loss.link).__name__, "")


def _tree(member: Any, position: int, factor: float) -> Tree:
    nodes = member.tree_
    links = {"left": nodes.children_left, "right": nodes.children_right}
    test = {"column": nodes.feature, "threshold": nodes.threshold, "missing_left": nodes.missing_go_to_left}
    return make_tree(
        **links, **test, value=factor * nodes.value[:, 0, position], weight=nodes.weighted_n_node_samples
    )


def _histogram_tree(member: Any) -> Tree:
    nodes = member.nodes
    return make_tree(
        np.unpackbits(member.raw_left_cat_bitsets.view(np.uint8), bitorder="little"),
        left=np.where(nodes["is_leaf"], -1, nodes["left"].astype(int)),
        right=nodes["right"],
        column=nodes["feature_idx"],
        threshold=nodes["num_threshold"],
        first=256 * nodes["bitset_idx"],
        codes=np.where(nodes["is_categorical"], 256, 0),
        missing_left=nodes["missing_go_to_left"],
        value=nodes["value"],
        weight=nodes["count"],
    )
