import csv
import io
from decimal import Decimal


def category_totals(report):
    """Return the total in cents for each category of a CSV expense report.

    The header row names a "category" and an "amount" column, in any order.
    Amounts are decimal numbers with at most two places; refunds are negative.
    Categories are trimmed and lower-cased, and a blank one counts as "other".
    """
    totals = {}
    for row in csv.DictReader(io.StringIO(report)):
        category = row["category"].strip().lower() or "other"
        cents = int(Decimal(row["amount"]) * 100)
        totals[category] = totals.get(category, 0) + cents
    return totals
