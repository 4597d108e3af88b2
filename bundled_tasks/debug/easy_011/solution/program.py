def add_check_digit(account):
    """Return an account number with its Luhn check digit appended.

    Spaces and hyphens are removed first. Starting with the rightmost digit,
    every second digit is doubled, less 9 if that exceeds 9. The check digit
    brings the sum of all digits to a multiple of 10. Raise ValueError unless
    what remains after cleaning is one or more ASCII digits.
    """
    digits = account.replace(" ", "").replace("-", "")
    if not (digits.isascii() and digits.isdigit()):
        raise ValueError("account number must consist of digits")
    total = 0
    for position, char in enumerate(reversed(digits)):
        value = int(char)
        if position % 2 == 0:
            value *= 2
        total += value - 9 if value > 9 else value
    return digits + str(-total % 10)
