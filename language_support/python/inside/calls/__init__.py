"""Makes recorded calls, and reports a digest of what each one did."""
