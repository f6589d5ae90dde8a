"""The fixed "check yourself" questions of the lessons. Only their inputs are written here."""

from collections.abc import Callable, Iterator, Mapping

from .._engine.working.maths import vector
from ..fold import Fold
from ..procedure import compare
from ..steps.blocks import BlockWeights
from ..steps.pca import PCA
from ..steps.ridge import Ridge
from ..steps.scale import Standardize
from . import one_offs
from .calculator import worked
from .dice import Dice
from .kinds import blocks, chains, choosing, imputation, loadings, pca, ridge, scaling, schemes
from .kinds.odd_one_out import METHODS, PREDICTORS, ask_odd_one
from .kinds.statements import ask_statements
from .marking import Wrong
from .problems import Draft, Explorer, Problem, set_problem
from .sources import Source
from .wording import ONE_TURN, SIGN, fold_table


def _statements(**truths: bool) -> Draft:
    return ask_statements(truths)


def _directions(fold: Fold) -> Draft:
    """The first direction with and without the leak, for a split in which the leak turns it."""
    both = compare([PCA()], fold)
    local, leaked = (vector(r.fitted[0].directions[0]).text for r in (both.local, both.leaked))
    scaled = vector(PCA().fit([[0, 0], [1, 1]]).directions[0]).text
    choice = "Fold-local {}, leaked {}".format
    unmoved = "PCA uses no labels, yet the held-out row turns the leaked direction."
    return Draft(
        prompt=[
            f"{ONE_TURN} observations.",
            fold_table(fold),
            f"{pca.UNSCALED} {SIGN}",
            "Determine the loadings of the first direction when PCA is fitted on the training rows "
            "(fold-local), and when it is fitted on all rows (leaked).",
        ],
        answer=choice(local, leaked),
        wrong=[
            Wrong(choice(local, local), unmoved, ("M3",)),
            Wrong(
                choice(leaked, leaked), "The fold-local fit never sees the held-out row.", ("M1",)
            ),
            Wrong(choice(leaked, local), "Those are the right directions, the wrong way round."),
            Wrong(choice(local, scaled), "The covariance is 0, so the wider axis wins outright."),
        ],
        hint=pca.WIDER_AXIS,
        explain=lambda: [
            pca.WIDER_AXIS,
            *worked([PCA()], fold, until="loadings of PC1"),
            *worked([PCA()], fold, "all", until="loadings of PC1"),
        ],
        sources=(Source(4, "One held-out point"),),
        explorer=Explorer("pca", fold, {}),
    )


def _imputation() -> list[Draft]:
    return [
        imputation.ask_fill(Fold([1, 5, None], [9, None])),
        _statements(procedure=True, pooled_fill=False, own_fill=False),
        ask_odd_one(["impute_first", "impute_inside", "units", "fixed_log", "ratio"]),
    ]


def _scaling() -> list[Draft]:
    return [
        scaling.ask_z(Fold([2, 4], [8]), ddof=0),
        scaling.ask_leaked_z(Fold([2, 4], [8]), ddof=0),
        scaling.ask_z(Fold([2, 4, 6], [8]), ddof=1),
        _statements(apply=False, knn_leak=True, beyond_one=True),
    ]


def _ridge() -> list[Draft]:
    return [
        ridge.ask_slope(Fold([1, 5], [9], [2, 8], [12]), Standardize(), Ridge(1)),
        one_offs.ask_leaked_penalty([0, 6], 12, penalty=3),
        _statements(flatters=False, intercept_free=True, penalty=True),
    ]


def _pca() -> list[Draft]:
    return [
        _directions(Fold({"x1": [-2, 2], "x2": [0, 0]}, [[0, 4]])),
        loadings.score_from_loadings(Dice("check")),
        _statements(unsupervised=False, sign_flip=True, scree_elbow=True),
    ]


def _whole_loop() -> list[Draft]:
    return [
        chains.ask_imputed_z(Fold([1, None, 7, 4], [10]), ddof=0),
        _statements(loop=True, order=False, held_out_once=True),
        _statements(own_mean=True, records=False, final_fit=False),
    ]


def _labels() -> list[Draft]:
    steps = ["pls_directions", "pcr_directions", "standardising", "pca_scores", "who_is_near"]
    return [
        one_offs.ask_leaked_rate(losses=9, error=100),
        _statements(selection=False, noise_selection=True, small_territory=True),
        ask_odd_one(steps, METHODS),
    ]


def _choosing() -> list[Draft]:
    three = [schemes.LEAVE_ONE_OUT, schemes.VALIDATION, schemes.k_fold(10)]
    errors = [231, 222, 216, 218, 221, 234, 245, 252]
    search = choosing.ErrorCurve(choosing.LASSO, errors, [12, 11, 10, 10, 11, 11, 12, 12])
    return [
        schemes.ask_ranking(three, "bias", Dice("check")),
        schemes.ask_leverages([1, 2, 3, 4], [3, 2, 7, 8]),
        choosing.ask_one_standard_error(search, search.plot()),
        _statements(loo_variance=True, winner_optimistic=False, outer_loop=True),
    ]


def _time() -> list[Draft]:
    columns = ["adjuster_hours", "past_claims", "deductible", "building_age", "forecast"]
    errors = {"Model P": (31, 44, 38), "Model Q": (37, 40, 41), "Model R": (34, 47, 36)}
    return [
        one_offs.ask_model_for_new_customers(errors),
        ask_odd_one(columns, PREDICTORS),
        _statements(wrong_split=False, next_year=True, interpolation=False),
    ]


def _size_of_the_leak() -> list[Draft]:
    return [
        one_offs.ask_sizes_of_leaks(),
        _statements(coincide=True, flatters=True, known_later=False),
        ask_odd_one(
            ["encode_inside", "variance_filter", "lasso_first", "scale_first", "pca_first"]
        ),
    ]


def _multi_omics() -> list[Draft]:
    train = {"a": [1, 2, 3], "b1": [2, 4, 6], "b2": [7, 3, 5]}
    fold = Fold(train, {"a": [4], "b1": [12], "b2": [1]})
    sound = ["outside_reference", "fixed_pseudocount", "by_patient", "select_inside"]
    return [
        blocks.ask_weight(fold, BlockWeights(blocks.BLOCKS)),
        _statements(block_average=False, patients=True, pseudocount=True),
        ask_odd_one(["own_reference", *sound]),
    ]


def _bug_hunt() -> list[Draft]:
    filling = {
        'X["weight"] = np.log(X.weight)': "A log uses one car's own value, and estimates nothing.",
        "X = X.fillna(X.median())": "These medians come from every car, held out or not.",
        "train, valid = X[~held_out], X[held_out]": "This is the split, and it estimates nothing.",
        "scaler = StandardScaler().fit(train)": "The scaler is fitted on the training cars.",
        "Z_valid = scaler.transform(valid)": "Applying a step to held-out cars is harmless.",
    }
    selecting = {
        "X = X.fillna(0)": "A fixed 0 may be a poor fill, but it is not estimated from any car.",
        "model = make_pipeline(StandardScaler(), Ridge())": "Nothing is fitted yet.",
        "folds = KFold(5, shuffle=True)": "Dealing cars at random estimates nothing.",
        "best = X.corrwith(y).abs().nlargest(2).index": "The correlations use every car's mpg.",
        "scores = cross_val_score(model, X[best], y, cv=folds)": "Each turn refits the pipeline.",
    }
    setting = "X holds three numeric predictors for every car, and y holds its mpg."
    return [
        one_offs.ask_guilty_line(setting, filling, guilty=2),
        one_offs.ask_guilty_line(setting, selecting, guilty=4),
        _statements(audit_blind=True, perturb=False, columns=True),
    ]


QUESTIONS: dict[str, Callable[[], list[Draft]]] = {
    "imputation": _imputation,
    "scaling": _scaling,
    "ridge": _ridge,
    "pca": _pca,
    "the_whole_loop": _whole_loop,
    "when_labels_leak": _labels,
    "choosing_by_cross_validation": _choosing,
    "time_and_policyholders": _time,
    "how_big_is_it": _size_of_the_leak,
    "multi_omics": _multi_omics,
    "bug_hunt": _bug_hunt,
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
