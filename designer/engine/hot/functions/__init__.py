"""The intrinsic functions. Each takes a `Call` and gives its result, or an `Unknown`."""
