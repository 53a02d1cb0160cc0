"""Time every interface beside its peers: `python -m benchmarks --out DIR`."""
