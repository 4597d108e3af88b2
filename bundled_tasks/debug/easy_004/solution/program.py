import re

PLANS = ("free", "team", "enterprise")


def validate_signup(payload):
    """Return the sorted names of the missing or invalid fields of a sign-up request.

    username: a string of 3 to 16 lower-case ASCII letters, digits or
        underscores that starts with a letter.
    age: an integer from 13 to 120 inclusive.
    plan: optional; if present, one of PLANS.
    Any other field is invalid.
    """
    invalid = set(payload) - {"username", "age", "plan"}
    username = payload.get("username")
    pattern = re.compile(r"[a-z][a-z0-9_]{2,15}")
    if not isinstance(username, str) or not pattern.fullmatch(username):
        invalid.add("username")
    age = payload.get("age")
    if not isinstance(age, int) or not 13 <= age <= 120:
        invalid.add("age")
    if payload.get("plan", "free") not in PLANS:
        invalid.add("plan")
    return sorted(invalid)
