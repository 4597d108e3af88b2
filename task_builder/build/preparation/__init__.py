"""Makes a source into a project whose steady tests run in the jail."""
