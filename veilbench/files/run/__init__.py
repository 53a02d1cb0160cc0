"""Transform a column of any size: in batches, on workers, and resumably."""
