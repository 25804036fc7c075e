"""Checks that a quote really stands where a finding says."""
