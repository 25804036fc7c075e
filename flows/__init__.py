"""Prefect flows. They schedule work and hold no logic."""

from paperaudit.flows.runtime import configure

configure()
