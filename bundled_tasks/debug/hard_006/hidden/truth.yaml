cases:
  - {args: [[]], expected: 0}
  - {args: [[[2, 5, 30]]], expected: 30}
  - {args: [[[1, 2, 10], [6, 3, 10]]], raises: ValueError}
  - {args: [[[1, 4, 20], [1, 4, 60]]], expected: 60}
  - {args: [[[1, 8, 200], [10, 14, 40], [17, 20, 240], [8, 11, 60], [1, 10, 210], [13, 14, 90], [6, 7, 280]]], expected: 670}
  - {args: [[[5, 9, 140], [13, 19, 170], [6, 15, 30], [10, 11, 90], [7, 9, 300], [1, 5, 80]]], expected: 640}
  - {args: [[[7, 12, 130], [13, 22, 250], [6, 14, 270]]], expected: 380}
  - {args: [[[15, 16, 110], [18, 25, 260], [10, 12, 60], [17, 18, 90], [16, 25, 140], [5, 6, 70], [6, 7, 150]]], expected: 740}
  - {args: [[[10, 19, 300], [0, 6, 10], [14, 20, 150], [9, 17, 290], [10, 11, 280]]], expected: 440}
  - {args: [[[5, 13, 270], [12, 19, 200], [6, 12, 200]]], expected: 400}
  - {args: [[[5, 6, 30], [17, 23, 30], [9, 17, 200], [6, 12, 20], [12, 13, 240], [8, 11, 240]]], expected: 540}
  - {args: [[[9, 17, 210], [4, 10, 250], [1, 6, 140], [15, 22, 270], [18, 27, 20], [17, 19, 20], [5, 11, 210]]], expected: 520}
  - {args: [[[11, 20, 280], [1, 5, 240], [13, 18, 100], [8, 9, 210], [16, 21, 210]]], expected: 730}
  - {args: [[[18, 26, 280], [10, 17, 240], [16, 17, 20], [15, 16, 240], [15, 20, 60], [9, 14, 120]]], expected: 660}
  - {args: [[[16, 23, 150], [16, 24, 100], [6, 11, 300], [3, 11, 240], [3, 5, 50]]], expected: 500}
  - {args: [[[0, 1, 280], [14, 18, 20], [17, 23, 250]]], expected: 530}
bugs:
  - id: start-order
    function: best_booking_income
    description: Bookings are ordered by start rather than by end time, so the binary search runs over an unsorted list of ends.
    fixed: 'ordered = sorted(bookings, key=lambda booking: booking[1])'
    faulty: ordered = sorted(bookings)
concepts:
  - [by end, by their end, by finish, end time, finish time, by start, by their start, start time]
  - [binary search, binary-search, unsorted, not sorted, monoton, predecessor, out of order]
