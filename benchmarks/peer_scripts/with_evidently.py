"""Evidently's ClassificationPreset, saved as HTML: INPUT OUTPUT."""

import os
import sys

os.environ["DO_NOT_TRACK"] = "1"

import pandas as pd
from evidently import BinaryClassification, DataDefinition, Dataset, Report
from evidently.presets import ClassificationPreset

source, output = sys.argv[1:]
columns = BinaryClassification(
    target="actual", prediction_labels="predicted", prediction_probas="score"
)
dataset = Dataset.from_pandas(pd.read_csv(source), DataDefinition(classification=[columns]))
Report([ClassificationPreset()]).run(dataset).save_html(output)
