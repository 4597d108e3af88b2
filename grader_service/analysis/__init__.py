"""Static analysis: facts are gathered in the jail, and compared with the start out here."""
