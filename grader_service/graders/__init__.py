"""The bundled graders, one to a module."""
