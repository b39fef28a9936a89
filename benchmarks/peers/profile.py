"""Profiles with pandas and statsmodels. The analysis of variance is by sums of squares, as a fit would take minutes."""

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.multivariate.factor_rotation import rotate_factors
from statsmodels.multivariate.pca import PCA
from statsmodels.stats.multitest import multipletests


def profile(sheets):
    ratings = sheets["Data"].set_index(["sample", "rater"])
    by_sample, by_rater = ratings.groupby("sample"), ratings.groupby("rater")
    mean, n = by_sample.mean(), by_sample.count()
    means = pd.DataFrame({"n": n.stack(), "mean": mean.stack(), "sd": by_sample.std().stack()})
    margin = stats.t.ppf(0.975, means.n - 1) * means.sd / np.sqrt(means.n)
    means = means.assign(low=means["mean"] - margin, high=means["mean"] + margin)

    own = ratings - by_rater.transform("mean")
    residuals = own - own.groupby("sample").transform("mean")
    upper, lower = len(mean) - 1, ratings.count() - len(mean) - by_rater.ngroups + 1
    ratio = (n * (mean - ratings.mean()) ** 2).sum() / upper / ((residuals**2).sum() / lower)
    p = stats.f.sf(ratio, upper, lower)
    adjectives = pd.DataFrame({"f": ratio, "p": multipletests(p, method="holm")[1], "reliability": 1 - 1 / ratio})

    components = PCA(mean, normalize=False, method="eig", missing="drop-row")
    values = components.eigenvals.to_numpy() / len(mean)
    random = np.random.default_rng(0)
    noise = [np.linalg.eigvalsh(np.corrcoef(random.normal(size=mean.shape).T))[::-1] for _ in range(100)]
    count = max(np.argmin(values > np.percentile(noise, 95, axis=0)[: len(values)]), 2)
    loadings, _ = rotate_factors(components.loadings.to_numpy()[:, :count] * np.sqrt(values[:count]), "varimax")
    scores = (mean - mean.mean()) / mean.std() @ np.linalg.pinv(loadings).T

    others = (by_sample.transform("sum") - ratings) / (by_sample.transform("count") - 1)
    both = pd.DataFrame({"own": own.stack(), "others": (others - others.groupby("rater").transform("mean")).stack()})
    agreement = both.groupby("rater").apply(lambda each: each.own.corr(each.others))
    raters = pd.DataFrame({"spread": ratings.stack().groupby("rater").std(), "agreement": agreement})
    return {
        "Means": means,
        "Adjectives": adjectives,
        "Loadings": pd.DataFrame(loadings, mean.columns),
        "Map": scores,
        "Raters": raters,
    }
