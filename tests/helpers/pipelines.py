"""One procedure written twice, with our steps and with scikit-learn's, and data for it."""

import numpy as np
from sklearn import model_selection as ms
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import fold_lab as fl

STEPS = [fl.Impute(), fl.Standardize(), fl.PCA(2), fl.Ridge(2)]


PIPELINE = make_pipeline(SimpleImputer(), StandardScaler(), PCA(2, svd_solver="full"), Ridge(2))


def data(*shape, seed=0):
    random = np.random.default_rng(seed)
    X = random.normal(3, 2, shape)
    y = X[..., 0] + random.normal(size=shape[:-1])
    X[..., ::4, 1] = np.nan
    return X, y


def mean_error(model, X, y, **options):
    return -ms.cross_val_score(model, X, y, scoring="neg_mean_squared_error", **options).mean()
