slug: web/basket
kind: repair
difficulty: easy
description: A basket's total leaves out its first item.
max_steps: 40
