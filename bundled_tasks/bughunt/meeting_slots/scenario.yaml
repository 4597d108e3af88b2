format: 2
slug: bughunt/meeting_slots
kind: bughunt
name: Meeting slots
description: The scheduler has suggested meeting times that people could not use, and some of its labels look wrong. Repair
  the module so that every function does what its docstring says, then submit.
context: The module finds a time at which everyone invited is free. Times are minutes since midnight, and a period [start,
  end] runs up to but not including its end.
difficulty: medium
split: train
max_steps: 18
cases:
  - id: T1
    description: A morning label
    function: clock_label
    args: [545]
    expected: 9:05 am
    hint: Minutes always have two digits.
  - id: T2
    description: A lunchtime label
    function: clock_label
    args: [750]
    expected: "12:30 pm"
    hint: People would turn up at the wrong time.
  - id: T3
    description: Back-to-back meetings
    function: overlaps
    args: [[540, 600], [600, 660]]
    expected: false
    hint: A period does not include its end.
  - id: T4
    description: Merging a morning's meetings
    function: merge_periods
    args: [[[600, 660], [540, 610], [700, 730]]]
    expected: [[540, 660], [700, 730]]
    hint: Meetings that run into each other form one period.
  - id: T5
    description: Merging a workshop and a call
    function: merge_periods
    args: [[[540, 720], [570, 600]]]
    expected: [[540, 720]]
    hint: Some busy minutes have gone missing.
  - id: T6
    description: Free time around one meeting
    function: free_periods
    args: [[[600, 660]], [540, 1020]]
    expected: [[540, 600], [660, 1020]]
    hint: There is free time on both sides.
  - id: T7
    description: A slot for two people
    function: first_slot
    args: [{host: [[540, 720], [780, 840]], guest: [[570, 600]]}, [540, 1020], 60]
    expected: [720, 780]
    hint: Lay both calendars side by side and find the slot yourself.
  - id: T8
    description: A fully booked day
    function: first_slot
    args: [{host: [[540, 1020]]}, [540, 1020], 30]
    expected: null
    hint: Some days have no slot.
