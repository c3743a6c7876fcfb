"""scikit-learn's displays and classification report, as a one-page PDF: INPUT OUTPUT."""

import sys

import pandas as pd
from matplotlib.figure import Figure
from sklearn.calibration import CalibrationDisplay
from sklearn.metrics import (
    ConfusionMatrixDisplay,
    DetCurveDisplay,
    PrecisionRecallDisplay,
    RocCurveDisplay,
    classification_report,
)

source, output = sys.argv[1:]
table = pd.read_csv(source)
figure = Figure(figsize=(8.27, 11.69))
matrix_axes, text_axes, *curve_axes = figure.subplots(3, 2).flat

ConfusionMatrixDisplay.from_predictions(table["actual"], table["predicted"], ax=matrix_axes)
report = classification_report(table["actual"], table["predicted"])
text_axes.text(0, 0.5, report, family="monospace", size=7)
text_axes.set_axis_off()
displays = [RocCurveDisplay, PrecisionRecallDisplay, DetCurveDisplay, CalibrationDisplay]
for display, axes in zip(displays, curve_axes, strict=True):
    display.from_predictions(table["actual"], table["score"], ax=axes)
figure.savefig(output)
