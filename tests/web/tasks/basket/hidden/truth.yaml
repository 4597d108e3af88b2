bugs:
  - {id: skips-first, path: basket.py, function: total, faulty: "prices[1:]", fixed: prices}
