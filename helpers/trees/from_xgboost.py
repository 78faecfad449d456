"""Read an XGBoost model from its JSON form."""

import json
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import logit

from helpers.estimators import booster_of
from helpers.trees.nodes import Reading, Tree, Unreadable, make_tree, with_codes

SCALES = dict.fromkeys(["poisson", "gamma", "tweedie", "cox", "aft"], "log")
SCALES |= {"logistic": "logit", "softprob": "score", "softmax": "score"}


def read(model: Any, position: int) -> Reading:
    booster = booster_of(model)
    learner = json.loads(booster.save_raw("json"))["learner"]
    boosting, settings = learner["gradient_booster"], learner["learner_model_param"]
    forest = boosting.get("gbtree", boosting)["model"]
    if "trees" not in forest or int(forest["trees"][0]["tree_param"]["size_leaf_vector"]) > 1:
        raise Unreadable
    # After early stopping the scikit-learn wrapper predicts from the best round, but a Booster from the last.
    rounds = getattr(model, "best_iteration", -2) + 1 if model is not booster else -1
    scale = SCALES.get(learner["objective"]["name"].split(":")[1], "identity")
    starts = np.resize(json.loads(settings["base_score"]), max(1, int(settings["num_class"])))
    starts = np.log(starts) if scale == "log" else logit(starts) if scale == "logit" else starts
    sums = [[make_tree(left=-1, value=start)] for start in starts]
    factors = boosting.get("weight_drop") or np.ones(len(forest["trees"]))
    for number in range(forest["iteration_indptr"][rounds]):
        sums[forest["tree_info"][number]].append(_tree(forest["trees"][number], factors[number]))
    categories = [_labels(one) for one in forest.get("cats", {}).get("enc", []) if one["values"]]

    def encode(data: Any) -> np.ndarray:
        matrix = with_codes(data, categories).astype(np.float32)
        return np.where(matrix == getattr(model, "missing", np.nan), np.nan, matrix)

    return sums, scale, encode


def _labels(stored: dict[str, list]) -> list:
    """A column's categories in training. XGBoost garbles text that isn't ASCII: then the rows' own are used."""
    if "offsets" not in stored:
        return stored["values"]
    text = np.array(stored["values"]).astype(np.uint8).tobytes()
    return (
        [text[start:stop].decode() for start, stop in pairwise(stored["offsets"])] if text.isascii() else []
    )


def _tree(fields: dict[str, Any], factor: float) -> Tree:
    number = np.array(fields["split_conditions"], np.float32)  # a split's threshold, or a leaf's value
    links, codes = np.array([fields["left_children"], fields["right_children"]]), np.zeros(len(number), int)
    members: list[int] = []
    for i, node in enumerate(fields["categories_nodes"]):
        start = fields["categories_segments"][i]
        listed = np.bincount(fields["categories"][start : start + fields["categories_sizes"][i]])
        codes[node], links[:, node] = len(listed), links[::-1, node]  # its listed categories go right
        members += listed.tolist()
    test = {"column": fields["split_indices"], "threshold": np.nextafter(number, -np.inf)}  # it tests "<"
    test |= {"first": codes.cumsum() - codes, "codes": codes}
    test["missing_left"] = np.array(fields["default_left"]) != (codes > 0)
    value, weight = factor * number.astype(float), fields["sum_hessian"]
    return make_tree(members, left=links[0], right=links[1], **test, value=value, weight=weight)
