"""Models that visitors upload: converted in a limited child process, and kept for them alone."""
