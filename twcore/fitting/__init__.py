"""Documents in, a fitted model out. Every algorithm is another library's."""
