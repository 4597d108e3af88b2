"""The pytest program. It is shipped to the jail as files, and the service never imports it."""
