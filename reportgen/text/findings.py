"""The sentences of findings."""

SENTENCES: dict[str, str | tuple[str, str]] = {
    "labels_reversed": (
        "The labels look reversed: the predictions do worse than chance. "
        "Check that both columns name the classes in the same way."
    ),
    "labels_mixed_up": (
        "The labels look mixed up: the predictions do worse than chance. "
        "Check that both columns name the classes in the same way."
    ),
    "scores_reversed": "The scores rank worse than chance. Check which class they belong to.",
    "one_actual_class": (
        "Every sample is {label:class}, and {accuracy:percent} are called so. "
        "The data cannot show how other classes are treated."
    ),
    "beats_majority": (
        "Accuracy beats always predicting {label:class}, which would score {share:percent} ({p:p})."
    ),
    "below_majority": (
        "Accuracy is below that of always predicting {label:class}, which would score "
        "{share:percent}."
    ),
    "below_majority_above_chance": (
        "Accuracy is below that of always predicting {label:class}, which would score "
        "{share:percent}. The predictions still beat chance."
    ),
    "not_above_majority": (
        "Accuracy is not shown to beat always predicting {label:class}, which would score "
        "{share:percent}."
    ),
    "not_above_majority_above_chance": (
        "Accuracy is not shown to beat always predicting {label:class}, which would score "
        "{share:percent}. The predictions still beat chance."
    ),
    "finds": (
        "The model finds {tp:amount} of the {positives:samples} of {positive:class}, and raises a "
        "false alarm on {fp:amount} of the {negatives:samples} of {negative:class}."
    ),
    "finds_weight": (
        "The model finds {found:percent} of the weight of {positive:class}, and raises a false "
        "alarm on {alarmed:percent} of the weight of {negative:class}."
    ),
    "weaker_class": (
        "It is weaker on {weak:class}, with {weak_rate:percent} right, than on {strong:class}, "
        "with {strong_rate:percent}."
    ),
    "all_correct": "Every prediction is correct.",
    "lowest_recall": (
        "The lowest recall is {found:amount} of {samples:amount} ({recall:percent}), for "
        "{label:class}, though its interval overlaps with 1 other class.",
        "The lowest recall is {found:amount} of {samples:amount} ({recall:percent}), for "
        "{label:class}, though its interval overlaps with {count:,} other classes.",
    ),
    "lowest_recall_weighted": (
        "The lowest recall is {recall:percent}, for {label:class}, though its interval overlaps "
        "with 1 other class.",
        "The lowest recall is {recall:percent}, for {label:class}, though its interval overlaps "
        "with {count:,} other classes.",
    ),
    "weakest_class": (
        "The weakest class is {label:class}: the model finds {found:amount} of {samples:amount} "
        "({recall:percent})."
    ),
    "weakest_class_weighted": (
        "The weakest class is {label:class}: the model finds {recall:percent}."
    ),
    "two_mix_ups": (
        "Two mix-ups, {first:class} as {first_as:class} and {second:class} as {second_as:class}, "
        "make {share:percent} of the {errors:amount} errors."
    ),
    "two_mix_ups_weighted": (
        "Two mix-ups, {first:class} as {first_as:class} and {second:class} as {second_as:class}, "
        "make {share:percent} of the weight of the errors."
    ),
    "worse_slices": (
        "Shown to be worse than the rest, allowing for the {tested:,} slices tested: "
        "{slices:slice_phrases}."
    ),
    "shifted": (
        "Performance shifted over {column:quoted}: {metric:metric} was {value:value} from {first} "
        "to {last}, against {rest:value} in the other periods."
    ),
    "shifted_once": (
        "Performance shifted over {column:quoted}: {metric:metric} was {value:value} in {first}, "
        "against {rest:value} in the other periods."
    ),
    "slice_value": "{slice:slice} ({metric:metric} {value:value})",
    "no_worse_slice": (
        "No slice is shown to be worse than the rest, allowing for the {tested:,} slices tested."
    ),
    "too_few": (
        "There are too few samples of {labels:classes} to tell much: under {least}.",
        "There are too few samples of {labels:classes} to tell much: under {least} each.",
    ),
    "too_few_clusters": (
        "Too few values of {column:quoted} have {labels:classes} to tell much: under {least}.",
        "Too few values of {column:quoted} have {labels:classes} to tell much: under {least} each.",
    ),
    "too_few_weighted": (
        "There are too few samples of {labels:classes} to tell much: under {least}, allowing for "
        "weights.",
        "There are too few samples of {labels:classes} to tell much: under {least} each, allowing "
        "for weights.",
    ),
    "risk_too_low": (
        "The probabilities of {label:class} are too low: they predict {expected:rare_percent} of "
        "cases, and {observed:rare_percent} are observed."
    ),
    "risk_too_high": (
        "The probabilities of {label:class} are too high: they predict {expected:rare_percent} of "
        "cases, and {observed:rare_percent} are observed."
    ),
    "risk_too_extreme": (
        "The probabilities are too extreme: the calibration slope is {slope:significant} "
        "({low:significant} – {high:significant}), where 1 is ideal."
    ),
    "risk_too_cautious": (
        "The probabilities are too cautious: the calibration slope is {slope:significant} "
        "({low:significant} – {high:significant}), where 1 is ideal."
    ),
    "expected_cost": (
        "If a false positive costs {fp:score} and a false negative {fn:score}, the expected cost "
        "is {cost:significant} per sample."
    ),
    "expected_cost_between": (
        "If a false positive costs {fp:score} and a false negative {fn:score}, the expected cost "
        "is {cost:significant} per sample ({low:significant} – {high:significant})."
    ),
    "cheapest_threshold": (
        "On this data a threshold of {threshold:score} is cheapest, at {cost:significant} per "
        "sample."
    ),
    "cheapest_without_positives": (
        "On this data predicting no positives is cheapest, at {cost:significant} per sample."
    ),
    "at_prevalence": (
        "Where {prevalence:level} of cases are positive, precision (PPV) would be "
        "{precision:share_estimate} and NPV {npv:share_estimate}."
    ),
}
