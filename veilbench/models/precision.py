"""The user's choice of precision, importable without torch."""

PRECISIONS = ("bf16", "fp16", "fp32")
PRECISION_VARIABLE = "VEILBENCH_PRECISION"
"""In the environment, the choice reaches every model, in worker processes too."""
