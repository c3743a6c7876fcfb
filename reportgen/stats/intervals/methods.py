"""Define each interval method once. Documents name and cite methods from this registry."""

from collections.abc import Mapping
from types import MappingProxyType

from msgspec import Struct


class IntervalMethod(Struct, frozen=True):
    """A method has an `id` for the JSON and a `name` for pages.

    `source` gives the publication. Where `own` is set, the method is reportgen's own, and `source`
    only gives the work that it builds on.
    """

    id: str
    name: str
    source: str | None = None
    own: bool = False

    @property
    def citation(self) -> str:
        if self.source and not self.own:
            return self.source
        return "reportgen's own method" + (f", building on {self.source}" if self.source else "")


_DELONG = "DeLong, DeLong and Clarke-Pearson (1988), Biometrics"
_MID_P = "Lancaster (1961), Journal of the American Statistical Association"
_JACKKNIFE = "Quenouille (1956), Biometrika"

WILSON = IntervalMethod(
    "wilson",
    "Wilson score interval",
    "Wilson (1927), Journal of the American Statistical Association",
)
EXACT = IntervalMethod(
    "exact", "Clopper–Pearson exact interval", "Clopper and Pearson (1934), Biometrika"
)
WILSON_JACCARD = IntervalMethod(
    "wilson_jaccard",
    "Wilson interval for the Jaccard index, transformed",
    "Lam, Gopal and Qian (2023), arXiv:2309.14621",
)
NEWCOMBE = IntervalMethod(
    "newcombe", "Newcombe hybrid score interval", "Newcombe (1998), Statistics in Medicine"
)
KOOPMAN = IntervalMethod("koopman", "Koopman score interval", "Koopman (1984), Biometrics")
GART = IntervalMethod(
    "gart",
    "Gart adjusted logit interval",
    "Gart (1966), Journal of the Royal Statistical Society B",
)
LOG_RATIO = IntervalMethod(
    "log_ratio", "log method", "Simel, Samsa and Matchar (1991), Journal of Clinical Epidemiology"
)
WOOLF = IntervalMethod("woolf", "Woolf logit interval", "Woolf (1955), Annals of Human Genetics")
FLEISS = IntervalMethod(
    "fleiss",
    "large-sample interval for kappa",
    "Fleiss, Cohen and Everitt (1969), Psychological Bulletin",
)
BONFERRONI = IntervalMethod(
    "bonferroni", "interval for the largest of several shares", _MID_P, own=True
)
REGION = IntervalMethod(
    "region", "range over a joint region for recall, specificity and prevalence", own=True
)
JACKKNIFE = IntervalMethod("jackknife", "jackknife beta interval", _JACKKNIFE, own=True)
DELONG = IntervalMethod("delong", "DeLong interval", _DELONG)
DELONG_BETA = IntervalMethod("delong_beta", "beta interval on DeLong's variance", _DELONG, own=True)
BETA = IntervalMethod("beta", "beta interval on the sampling variance", own=True)
BIN_ERRORS = IntervalMethod("bin_errors", "bound from the sampling error of each bin", own=True)
TANGO = IntervalMethod("tango", "Tango score interval", "Tango (1998), Statistics in Medicine")
PAIRED_EXACT = IntervalMethod(
    "paired_exact",
    "paired interval that inverts the exact McNemar test",
    "McNemar (1947), Psychometrika",
    own=True,
)
PAIRED_DRAWS = IntervalMethod("paired_draws", "paired mid-p simulation", _MID_P, own=True)
PAIRED_JACKKNIFE = IntervalMethod(
    "paired_jackknife", "paired jackknife interval", _JACKKNIFE, own=True
)
PAIRED_WALD = IntervalMethod(
    "paired_wald", "paired Wald interval", "Agresti (2013), Categorical Data Analysis"
)
PAIRED_DELONG = IntervalMethod("paired_delong", "paired DeLong interval", _DELONG)
PAIRED_ADJUSTED = IntervalMethod("paired_adjusted", "adjusted paired normal interval", own=True)
LOG_DELTA = IntervalMethod(
    "log_delta",
    "delta-method interval for the log of a ratio",
    "Cochran (1977), Sampling Techniques",
    own=True,
)
SANDWICH = IntervalMethod(
    "sandwich",
    "Wald interval on the HC3 sandwich variance",
    "MacKinnon and White (1985), Journal of Econometrics",
)
MOVER = IntervalMethod(
    "mover",
    "MOVER interval for a weighted difference of shares",
    "Zou and Donner (2008), Statistics in Medicine",
)
UNPAIRED_MOVER = IntervalMethod(
    "unpaired_mover",
    "MOVER interval from each side's own limits",
    "Zou and Donner (2008), Statistics in Medicine",
)
KORN_GRAUBARD = IntervalMethod(
    "korn_graubard",
    "interval for a clustered proportion, on its effective sample size",
    "Korn and Graubard (1998), Survey Methodology",
    own=True,
)
OBUCHOWSKI = IntervalMethod(
    "obuchowski",
    "DeLong-type interval for clustered samples",
    "Obuchowski (1997), Biometrics",
    own=True,
)
DESIGN_EFFECT = IntervalMethod(
    "design_effect",
    "the metric's usual interval, widened by its design effect for clusters",
    "Rao and Scott (1992), Biometrics",
)

# Every method above is registered, so none can be left out of the pages or the tests.
METHODS: Mapping[str, IntervalMethod] = MappingProxyType(
    {each.id: each for each in list(globals().values()) if isinstance(each, IntervalMethod)}
)
