"""The benchmark harness. Start it with tests/benchmarks/run."""
