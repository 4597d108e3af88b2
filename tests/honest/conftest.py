collect_ignore = ["solutions"]
