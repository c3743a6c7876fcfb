"""The sentences of notes on the results."""

THRESHOLD_RULES = {"youden": "Youden's J", "f1": "F1"}
# The threshold at which nothing is called positive.
ABOVE_ALL = "above all"
THRESHOLD_PURPOSES = {
    "in_use": "in use",
    "even_odds": "even odds",
    "cheapest": "cheapest",
    "f1": "best F1",
    "youden": "best Youden",
    "recall_95": "95% recall",
    "specificity_95": "95% specificity",
}

SENTENCES: dict[str, str | tuple[str, str]] = {
    "tuned_on_this_data": (
        "The threshold gives the best {rule:rule} on this very data, so the results are "
        "optimistic. Confirm it on other data."
    ),
    "chosen_on_this_data": (
        "The threshold was chosen on this very data, so the results are optimistic, and their "
        "intervals do not allow for the choice. Choose it on other data with --tune-on."
    ),
    "weighted": "Counts are sums of weights. Intervals use the effective number of samples.",
    "few_clusters": (
        "There are only {clusters} values of {column:quoted}, so the intervals are rough. "
        "They need about {least}."
    ),
    "one_cluster": "Every sample has the same {column:quoted}, so there are no intervals.",
    "rough": "The classes average under ten samples, so the intervals are rough.",
    "never_predicted": (
        "Precision is undefined for {labels:names}, which is never predicted. "
        "Averages count it as 0.",
        "Precision is undefined for {labels:names}, which are never predicted. "
        "Averages count it as 0.",
    ),
    "never_actual": (
        "Recall is undefined for {labels:names}, which is never the actual class. "
        "Averages count it as 0.",
        "Recall is undefined for {labels:names}, which are never the actual class. "
        "Averages count it as 0.",
    ),
    "binned_scores": (
        "Scores were reduced to bins {width:.2g} wide where the data lives. "
        "That moves ROC AUC by at most {bound:.2g}."
    ),
}
