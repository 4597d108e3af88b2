"""What the debug and bughunt kinds share: small programs that are judged by cases."""
