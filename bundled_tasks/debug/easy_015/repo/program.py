def to_snake_case(name):
    """Convert a camelCase or PascalCase identifier to snake_case.

    A capital starts a new word if it follows a lower-case letter or a digit,
    or if it follows a capital and precedes a lower-case letter, as in
    "HTTPServer" -> "http_server". Existing underscores stay as they are.
    """
    pieces = []
    for index, char in enumerate(name):
        if index > 0 and char.isupper():
            before = name[index - 1]
            after = name[index + 1 : index + 2]
            ends_word = before.islower() or before.isdigit()
            ends_acronym = before.isupper() or after.islower()
            if ends_word or ends_acronym:
                pieces.append("_")
        pieces.append(char.lower())
    return "".join(pieces)
