collect_ignore = ["tasks"]
