"""The work. Nothing here imports Prefect."""
