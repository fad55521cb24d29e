"""Files in and out: bundles, corpus files, pickles and the local store."""
