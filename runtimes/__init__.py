"""Runtimes as OCI images: kept in a folder or a registry, and unpacked for the jail."""
