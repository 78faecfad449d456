"""Read an XGBoost model from its JSON form."""

import json
from typing import Any

import numpy as np
from scipy.special import logit

from helpers.trees.nodes import Ensemble, Tree, Unreadable, constant, make_tree, with_codes
from helpers.trees.pipelines import dense

SCALES = dict.fromkeys(["poisson", "gamma", "tweedie", "cox", "aft"], "log")
SCALES |= {"logistic": "logit", "softprob": "score", "softmax": "score", "hinge": ""}


def read(model: Any, position: int) -> Ensemble:
    booster = model.get_booster() if hasattr(model, "get_booster") else model
    learner = json.loads(booster.save_raw("json"))["learner"]
    boosting, settings = learner["gradient_booster"], learner["learner_model_param"]
    forest = boosting.get("gbtree", boosting)["model"]
    if "trees" not in forest or int(forest["trees"][0]["tree_param"]["size_leaf_vector"]) > 1:
        raise Unreadable
    # After early stopping the scikit-learn wrapper predicts from the best round, but a Booster from the last.
    rounds = getattr(model, "best_iteration", -2) + 1 if model is not booster else -1
    scale = SCALES.get(learner["objective"]["name"].split(":")[1], "identity")
    start = np.resize(np.float32(json.loads(settings["base_score"])), max(1, int(settings["num_class"])))
    sums = [[constant(one)] for one in {"log": np.log, "logit": logit}.get(scale, np.array)(start)]
    factors = boosting.get("weight_drop") or np.ones(len(forest["trees"]))
    for number in range(forest["iteration_indptr"][rounds]):
        sums[forest["tree_info"][number]].append(_tree(forest["trees"][number], factors[number]))
    named = (
        booster.get_categories(export_to_arrow=True).to_arrow() if forest.get("cats", {}).get("enc") else []
    )
    categories = [labels.to_pylist() for _, labels in named if labels is not None]

    def encode(data: Any) -> np.ndarray:  # to XGBoost, what a sparse matrix leaves out is missing, not zero
        matrix = with_codes(dense(data, absent=np.nan), categories).astype(np.float32)
        return np.where(matrix == getattr(model, "missing", np.nan), np.nan, matrix)

    return Ensemble(sums, scale, encode, slice(None), precision=2e-5)


def _tree(fields: dict[str, Any], factor: float) -> Tree:
    number = np.array(fields["split_conditions"], np.float32)  # a split's threshold, or a leaf's value
    links, codes = np.array([fields["left_children"], fields["right_children"]]), np.zeros(len(number), int)
    members: list[bool] = []
    for node, at, size in zip(
        *(fields[f"categories_{part}"] for part in ("nodes", "segments", "sizes")), strict=True
    ):
        counts = np.bincount(fields["categories"][at : at + size])
        codes[node], links[:, node] = len(counts), links[::-1, node]  # its listed categories go right
        members += counts.tolist()
    return make_tree(
        members,
        left=links[0],
        right=links[1],
        column=fields["split_indices"],
        threshold=np.nextafter(number, -np.inf),  # its test is "less than"
        first=np.cumsum(codes) - codes,
        codes=codes,
        missing_left=np.array(fields["default_left"]) != (codes > 0),
        value=factor * number.astype(float),
        weight=fields["sum_hessian"],
    )
