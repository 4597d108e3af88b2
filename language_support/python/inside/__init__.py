"""Programs that run in the jail, where this folder is the package `whetstone_python`."""
