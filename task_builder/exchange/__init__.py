"""Tasks in the formats of SWE-bench, SWE-smith and Harbor, read in and written out."""
