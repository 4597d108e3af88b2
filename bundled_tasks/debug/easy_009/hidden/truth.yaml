cases:
  - {args: [''], expected: {}}
  - {args: ["category,amount\n"], expected: {}}
  - {args: ["amount,category\n19.99,\"tools, small\"\n0.29,post\n"], expected: {'tools, small': 1999, post: 29}}
  - {args: ["category,amount\r\nrent,900\r\n ,4\r\n"], expected: {rent: 90000, other: 400}}
  - {args: ["category,amount\n taxi ,54.1\n"], expected: {taxi: 5410}}
  - {args: ["category,amount\n,69.57\nMeals,80.00\nMeals,11.1\n,-9.57\n"], expected: {other: 6000, meals: 9110}}
  - {args: ["category,amount\n,52.00\nmeals,57\n taxi ,4.57\n"], expected: {other: 5200, meals: 5700, taxi: 457}}
  - {args: ["category,amount\nhotel,33.1\n"], expected: {hotel: 3310}}
  - {args: ["category,amount\nmeals,44\nhotel,87.57\n"], expected: {meals: 4400, hotel: 8757}}
  - {args: ["category,amount\nmeals,-3\n"], expected: {meals: -300}}
  - {args: ["category,amount\nmeals,65\n"], expected: {meals: 6500}}
  - {args: ["category,amount\nMeals,51\nhotel,86\n"], expected: {meals: 5100, hotel: 8600}}
  - {args: ["category,amount\nMeals,40\n"], expected: {meals: 4000}}
  - {args: ["category,amount\n,82.00\n"], expected: {other: 8200}}
  - {args: ["category,amount\nhotel,31\nmeals,23\n taxi ,84\n"], expected: {hotel: 3100, meals: 2300, taxi: 8400}}
bugs:
  - id: truncated-cents
    function: category_totals
    description: Truncates the amount to whole units before converting it to cents.
    fixed: cents = int(Decimal(row["amount"]) * 100)
    faulty: cents = int(Decimal(row["amount"])) * 100
