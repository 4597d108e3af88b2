slug: postage
kind: repair
description: The wrong orders are charged for postage. Find the fault in postage.py and fix it.
max_steps: 12
test_cpu_seconds: 3
every_test_must_pass: true
step_tests:
  - tests/test_postage.py::test_a_small_order_pays
  - tests/test_postage.py::test_a_large_order_is_free
  - tests/test_postage.py::test_a_label_is_in_title_case
