"""The conformance runner. Start it with tests/conformance/run."""
