"""Many runs: a plan, its batches, and the workers that do them."""
