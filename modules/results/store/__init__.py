"""An audit's folder and its Parquet tables."""
