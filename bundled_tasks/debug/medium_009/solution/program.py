QUOTES = ("'", '"')


def split_arguments(line):
    """Split a command line into its arguments.

    Whitespace outside quotes separates arguments. Single or double quotes
    group text and are removed; inside one kind, the other kind is ordinary
    text. Quoted and bare text that touch form one argument, and an empty pair
    of quotes on its own is an empty argument. Backslashes are ordinary text.
    Raise ValueError if a quote is never closed.
    """
    arguments = []
    current = None
    quote = None
    for char in line + " ":
        if quote:
            if char == quote:
                quote = None
            else:
                current += char
        elif char in QUOTES:
            quote = char
            current = current or ""
        elif char.isspace():
            if current is not None:
                arguments.append(current)
            current = None
        else:
            current = (current or "") + char
    if quote:
        raise ValueError("unclosed quote")
    return arguments
