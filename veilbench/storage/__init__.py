"""The format of a release on disk: a manifest and Parquet files."""
