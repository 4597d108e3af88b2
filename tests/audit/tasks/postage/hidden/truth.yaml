bugs:
  - {id: wrong-way-round, path: postage.py, fixed: total < 5000, faulty: total >= 5000}
