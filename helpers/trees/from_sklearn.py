"""Read scikit-learn's trees, forests and boosting. Much of what this needs is in private attributes."""

from functools import partial
from typing import Any

import numpy as np
from sklearn import ensemble, tree
from sklearn.utils import check_array, get_tags

from helpers.estimators import category_positions
from helpers.trees.nodes import Reading, Tree, Unreadable, make_tree

SCALES = {"IdentityLink": "identity", "LogLink": "log", "LogitLink": "logit", "MultinomialLogit": "score"}


def read(model: Any, position: int) -> Reading:
    """A forest's leaves hold each class's probability, of which that at `position` is read."""
    finite = "allow-nan" if get_tags(model).input_tags.allow_nan else True
    encode = partial(check_array, dtype=np.float32, ensure_all_finite=finite)
    categories = category_positions(model)
    if isinstance(model, ensemble._forest.BaseForest | tree.BaseDecisionTree) and not len(categories):
        trees = getattr(model, "estimators_", [model])
        return [[_tree(one, 1 / len(trees), position) for one in trees]], "identity", encode
    if isinstance(model, ensemble._gb.BaseGradientBoosting) and model.init in (None, "zero"):
        starts = model._raw_predict_init(np.zeros((1, model.n_features_in_)))[0]
        rounds = [[_tree(one, model.learning_rate, 0) for one in trees] for trees in model.estimators_]
    elif hasattr(model, "_predictors"):  # HistGradientBoosting, which moves its categories first
        order = np.append(categories, np.setdiff1d(range(model.n_features_in_), categories))
        starts = model._baseline_prediction[0]
        rounds = [[_histogram_tree(one, order) for one in trees] for trees in model._predictors]
        encode = partial(lambda data: model._preprocess_X(data, reset=False)[:, order.argsort()])
    else:
        raise Unreadable
    sums = zip([make_tree(left=-1, value=start) for start in starts], *rounds, strict=True)
    return list(map(list, sums)), SCALES[type(model._loss.link).__name__], encode


def _tree(member: Any, factor: float, position: int) -> Tree:
    nodes = member.tree_
    links = {"left": nodes.children_left, "right": nodes.children_right}
    test = {"column": nodes.feature, "threshold": nodes.threshold, "missing_left": nodes.missing_go_to_left}
    value = factor * nodes.value[:, 0, position]
    return make_tree(**links, **test, value=value, weight=nodes.weighted_n_node_samples)


def _histogram_tree(member: Any, order: np.ndarray) -> Tree:
    nodes = member.nodes
    members = np.unpackbits(member.raw_left_cat_bitsets.view(np.uint8), bitorder="little")
    links = {"left": np.where(nodes["is_leaf"], -1, nodes["left"].astype(int)), "right": nodes["right"]}
    test = {"column": order[nodes["feature_idx"]], "threshold": nodes["num_threshold"]}
    test |= {"first": 256 * nodes["bitset_idx"], "codes": np.where(nodes["is_categorical"], 256, 0)}
    test["missing_left"] = nodes["missing_go_to_left"]
    return make_tree(members, **links, **test, value=nodes["value"], weight=nodes["count"])
