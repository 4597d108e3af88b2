"""What the servicer needs at the wire: options in, messages out, retries and batches."""
