cases:
  - function: clock_label
    args: [720]
    expected: "12:00 pm"
  - function: clock_label
    args: [721]
    expected: "12:01 pm"
  - function: clock_label
    args: [735]
    expected: "12:15 pm"
  - function: clock_label
    args: [765]
    expected: "12:45 pm"
  - function: clock_label
    args: [779]
    expected: "12:59 pm"
  - function: clock_label
    args: [0]
    expected: "12:00 am"
  - function: clock_label
    args: [59]
    expected: "12:59 am"
  - function: clock_label
    args: [719]
    expected: "11:59 am"
  - function: clock_label
    args: [780]
    expected: 1:00 pm
  - function: clock_label
    args: [1439]
    expected: "11:59 pm"
  - function: clock_label
    args: [1440]
    raises: ValueError
  - function: clock_label
    args: [-1]
    raises: ValueError
  - function: overlaps
    args: [[0, 10], [5, 15]]
    expected: true
  - function: overlaps
    args: [[0, 10], [20, 30]]
    expected: false
  - function: overlaps
    args: [[0, 60], [10, 20]]
    expected: true
  - function: overlaps
    args: [[30, 40], [0, 30]]
    expected: false
  - function: merge_periods
    args: [[]]
    expected: []
  - function: merge_periods
    args: [[[5, 10]]]
    expected: [[5, 10]]
  - function: merge_periods
    args: [[[10, 20], [0, 10]]]
    expected: [[0, 20]]
  - function: merge_periods
    args: [[[30, 40], [0, 5]]]
    expected: [[0, 5], [30, 40]]
  - function: merge_periods
    args: [[[0, 10], [0, 10]]]
    expected: [[0, 10]]
  - function: merge_periods
    args: [[[0, 10], [5, 20], [15, 30]]]
    expected: [[0, 30]]
  - function: merge_periods
    args: [[[0, 100], [10, 20]]]
    expected: [[0, 100]]
  - function: merge_periods
    args: [[[50, 60], [0, 90], [70, 80]]]
    expected: [[0, 90]]
  - function: merge_periods
    args: [[[0, 60], [10, 20], [100, 120]]]
    expected: [[0, 60], [100, 120]]
  - function: merge_periods
    args: [[[480, 600], [500, 510], [590, 595]]]
    expected: [[480, 600]]
  - function: merge_periods
    args: [[[10, 50], [20, 30], [50, 70]]]
    expected: [[10, 70]]
  - function: free_periods
    args: [[], [540, 600]]
    expected: [[540, 600]]
  - function: free_periods
    args: [[[0, 1440]], [540, 600]]
    expected: []
  - function: free_periods
    args: [[[400, 560], [1000, 1100]], [540, 1020]]
    expected: [[560, 1000]]
  - function: free_periods
    args: [[[660, 720], [840, 900], [840, 930]], [540, 960]]
    expected: [[540, 660], [720, 840], [930, 960]]
  - function: free_periods
    args: [[[510, 570], [570, 630], [840, 900]], [540, 960]]
    expected: [[630, 840], [900, 960]]
  - function: free_periods
    args: [[[480, 570], [600, 630], [750, 780]], [540, 960]]
    expected: [[570, 600], [630, 750], [780, 960]]
  - function: free_periods
    args: [[[480, 540], [660, 690], [870, 930]], [540, 960]]
    expected: [[540, 660], [690, 870], [930, 960]]
  - function: free_periods
    args: [[[630, 810], [660, 690], [720, 750]], [540, 960]]
    expected: [[540, 630], [810, 960]]
  - function: free_periods
    args: [[[540, 600], [540, 720], [600, 630]], [540, 960]]
    expected: [[720, 960]]
  - function: free_periods
    args: [[[540, 720], [630, 660], [780, 840]], [540, 960]]
    expected: [[720, 780], [840, 960]]
  - function: free_periods
    args: [[[660, 690], [780, 960], [810, 840]], [540, 960]]
    expected: [[540, 660], [690, 780]]
  - function: first_slot
    args: [{}, [540, 600], 30]
    expected: [540, 570]
  - function: first_slot
    args: [{}, [540, 600], 0]
    raises: ValueError
  - function: first_slot
    args: [{}, [540, 600], 61]
    expected: null
  - function: first_slot
    args: [{host: [[690, 720], [690, 750]], guest: [[690, 720], [720, 780]]}, [540, 960], 45]
    expected: [540, 585]
  - function: first_slot
    args: [{host: [[660, 690], [750, 840]], guest: [[780, 960], [870, 930]]}, [540, 960], 60]
    expected: [540, 600]
  - function: first_slot
    args: [{host: [[480, 510], [540, 600]], guest: [[540, 630], [630, 660]]}, [540, 960], 90]
    expected: [660, 750]
  - function: first_slot
    args: [{host: [[570, 600], [870, 900]], guest: [[540, 600], [720, 780]]}, [540, 960], 45]
    expected: [600, 645]
  - function: first_slot
    args: [{host: [[540, 720], [870, 1050]], guest: [[570, 600], [690, 780]]}, [540, 960], 60]
    expected: [780, 840]
  - function: first_slot
    args: [{host: [[510, 690], [540, 630]], guest: [[720, 810], [750, 930]]}, [540, 960], 45]
    expected: null
  - function: first_slot
    args: [{host: [[570, 660], [630, 720]], guest: [[660, 690], [840, 900]]}, [540, 960], 90]
    expected: [720, 810]
  - function: first_slot
    args: [{host: [[840, 1020], [870, 930]], guest: [[510, 690], [600, 630]]}, [540, 960], 90]
    expected: [690, 780]
  - function: first_slot
    args: [{host: [[630, 660], [840, 870]], guest: [[570, 750], [810, 840]]}, [540, 960], 90]
    expected: [870, 960]
  - function: first_slot
    args: [{host: [[510, 690], [810, 900]], guest: [[540, 600], [780, 870]]}, [540, 960], 90]
    expected: [690, 780]
  - function: first_slot
    args: [{host: [[510, 690], [570, 600]], guest: [[720, 900], [810, 840]]}, [540, 960], 60]
    expected: [900, 960]
  - function: first_slot
    args: [{host: [[510, 690], [780, 870]], guest: [[570, 600], [720, 750]]}, [540, 960], 30]
    expected: [690, 720]
  - function: first_slot
    args: [{host: [[480, 660], [510, 540]], guest: [[630, 690], [750, 780]]}, [540, 960], 60]
    expected: [690, 750]
bugs:
  - id: noon-is-morning
    function: clock_label
    description: The hour after noon is labelled am.
    fixed: hour >= 12
    faulty: hour > 12
  - id: nested-period-shrinks
    function: merge_periods
    description: A period inside another cuts the outer one short.
    fixed: merged[-1][1] = max(merged[-1][1], end)
    faulty: merged[-1][1] = end
  - id: exact-fit-refused
    function: first_slot
    description: A gap exactly as long as the meeting is passed over.
    fixed: start + length <= end
    faulty: start + length < end
    masked_by: [nested-period-shrinks]
