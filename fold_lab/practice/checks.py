"""The fixed "check yourself" questions of the lessons. Only their inputs are written here."""

from collections.abc import Callable, Iterator, Mapping

from ..fold import Fold
from ..steps.blocks import BlockWeights
from ..steps.ridge import Ridge
from ..steps.scale import Standardize
from . import one_offs
from .dice import Dice
from .kinds import blocks, choosing, loadings, one_column, pca, ridge, schemes
from .kinds.odd_one_out import METHODS, PREDICTORS, ask_odd_one
from .kinds.statements import ask_statements
from .problems import Draft, Problem, set_problem

STEPS = ["pls_directions", "pcr_directions", "standardising", "pca_scores", "who_is_near"]
SCHEMES = [schemes.LEAVE_ONE_OUT, schemes.VALIDATION, schemes.k_fold(10)]
CV_ERRORS = [231, 222, 216, 218, 221, 234, 245, 252]
SEARCH = choosing.ErrorCurve(choosing.LASSO, CV_ERRORS, [12, 11, 10, 10, 11, 11, 12, 12])
COLUMNS = ["adjuster_hours", "past_claims", "deductible", "building_age", "forecast"]
BY_SPLIT = {"Model P": (31, 44, 38), "Model Q": (37, 40, 41), "Model R": (34, 47, 36)}
SAMPLES = {"a": [1, 2, 3], "b1": [2, 4, 6], "b2": [7, 3, 5]}
BLOCKS = Fold(SAMPLES, {"a": [4], "b1": [12], "b2": [1]})
SOUND = ["outside_reference", "fixed_pseudocount", "by_patient", "select_inside"]
FILLING = {
    'X["weight"] = np.log(X.weight)': "A log uses one car's own value, and estimates nothing.",
    "X = X.fillna(X.median())": "These medians come from every car, held out or not.",
    "train, valid = X[~held_out], X[held_out]": "This is the split, and it estimates nothing.",
    "scaler = StandardScaler().fit(train)": "The scaler is fitted on the training cars.",
    "Z_valid = scaler.transform(valid)": "Applying a step to held-out cars is harmless.",
}
SELECTING = {
    "X = X.fillna(0)": "A fixed 0 may be a poor fill, but it is not estimated from any car.",
    "model = make_pipeline(StandardScaler(), Ridge())": "Nothing is fitted yet.",
    "folds = KFold(5, shuffle=True)": "Dealing cars at random estimates nothing.",
    "best = X.corrwith(y).abs().nlargest(2).index": "The correlations use every car's mpg.",
    "scores = cross_val_score(model, X[best], y, cv=folds)": "Each turn refits the pipeline.",
}
CARS = "X holds three numeric predictors for every car, and y holds its mpg."


def _statements(**truths: bool) -> Draft:
    return ask_statements(truths)


QUESTIONS: dict[str, Callable[[], list[Draft]]] = {
    "imputation": lambda: [
        one_column.ask_fill(Fold([1, 5, None], [9, None])),
        _statements(procedure=True, pooled_fill=False, own_fill=False),
        ask_odd_one(["impute_first", "impute_inside", "units", "fixed_log", "ratio"]),
    ],
    "scaling": lambda: [
        one_column.ask_z(Fold([2, 4], [8]), ddof=0),
        one_column.ask_leaked_z(Fold([2, 4], [8]), ddof=0),
        one_column.ask_z(Fold([2, 4, 6], [8]), ddof=1),
        _statements(apply=False, knn_leak=True, beyond_one=True),
    ],
    "ridge": lambda: [
        ridge.ask_slope(Fold([1, 5], [9], [2, 8], [12]), Standardize(), Ridge(1)),
        one_offs.ask_leaked_penalty([0, 6], 12, penalty=3),
        _statements(flatters=False, intercept_free=True, penalty=True),
    ],
    "pca": lambda: [
        pca.ask_rotation(Fold({"x1": [-2, 2], "x2": [0, 0]}, [[0, 4]])),
        loadings.score_from_loadings(Dice("check")),
        _statements(unsupervised=False, sign_flip=True, scree_elbow=True),
    ],
    "the_whole_loop": lambda: [
        one_column.ask_imputed_z(Fold([1, None, 7, 4], [10]), ddof=0),
        _statements(loop=True, order=False, held_out_once=True),
        _statements(own_mean=True, records=False, final_fit=False),
    ],
    "when_labels_leak": lambda: [
        one_offs.ask_leaked_rate(losses=9, error=100),
        _statements(selection=False, noise_selection=True, small_territory=True),
        ask_odd_one(STEPS, METHODS),
    ],
    "choosing_by_cross_validation": lambda: [
        schemes.ask_ranking(SCHEMES, "bias", Dice("check")),
        schemes.ask_leverages([1, 2, 3, 4], [3, 2, 7, 8]),
        choosing.ask_one_standard_error(SEARCH, SEARCH.plot()),
        _statements(loo_variance=True, winner_optimistic=False, outer_loop=True),
    ],
    "time_and_policyholders": lambda: [
        one_offs.ask_model_for_new_customers(BY_SPLIT),
        ask_odd_one(COLUMNS, PREDICTORS),
        _statements(wrong_split=False, next_year=True, interpolation=False),
    ],
    "how_big_is_it": lambda: [
        one_offs.ask_sizes_of_leaks(),
        _statements(coincide=True, flatters=True, known_later=False),
        ask_odd_one(
            ["encode_inside", "variance_filter", "lasso_first", "scale_first", "pca_first"]
        ),
    ],
    "multi_omics": lambda: [
        blocks.ask_weight(BLOCKS, BlockWeights(blocks.BLOCKS)),
        _statements(block_average=False, patients=True, pseudocount=True),
        ask_odd_one(["own_reference", *SOUND]),
    ],
    "bug_hunt": lambda: [
        one_offs.ask_guilty_line(CARS, FILLING, guilty=2),
        one_offs.ask_guilty_line(CARS, SELECTING, guilty=4),
        _statements(audit_blind=True, perturb=False, columns=True),
    ],
}


class _Checks(Mapping[str, tuple[Problem, ...]]):
    """Each lesson's questions, worked out when they are asked for and not on import."""

    def __getitem__(self, lesson: str) -> tuple[Problem, ...]:
        drafts = enumerate(QUESTIONS[lesson]())
        return tuple(set_problem(draft, Dice("check", lesson, i)) for i, draft in drafts)

    def __iter__(self) -> Iterator[str]:
        return iter(QUESTIONS)

    def __len__(self) -> int:
        return len(QUESTIONS)


CHECKS = _Checks()
