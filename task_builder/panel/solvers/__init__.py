"""The solvers, by the rows that they play. The panel finds every one declared here."""
