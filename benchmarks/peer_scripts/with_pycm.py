"""PyCM's HTML report: INPUT OUTPUT."""

import sys

import pandas as pd
from pycm import ConfusionMatrix

source, output = sys.argv[1:]
table = pd.read_csv(source, usecols=["actual", "predicted"])
matrix = ConfusionMatrix(table["actual"].to_numpy(), table["predicted"].to_numpy())
# save_html adds the extension, and returns its errors rather than raising them.
outcome = matrix.save_html(output.removesuffix(".html"))
if not outcome["Status"]:
    sys.exit(outcome["Message"])
