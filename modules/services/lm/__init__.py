"""Model choice, budgets, stored answers and batch files."""

import os

# DSPy would otherwise download its table of models on first use.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "true"
