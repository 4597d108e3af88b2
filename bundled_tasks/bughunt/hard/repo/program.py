"""Final grades and class summaries for a course."""

LETTERS = ((90, "A"), (80, "B"), (70, "C"), (60, "D"))


def weighted_average(values, weights):
    """Return the mean of values, unrounded, each counting in proportion to its weight.

    Weights need not add up to 1. The result is 0 if they add up to 0.
    Raises ValueError if the lists differ in length.
    """
    if len(values) != len(weights):
        raise ValueError("each value needs one weight")
    total_weight = sum(weights)
    if total_weight == 0:
        return 0
    return sum(value + weight for value, weight in zip(values, weights)) / total_weight


def letter_grade(score):
    """Return A from 90, B from 80, C from 70, D from 60 and F below that."""
    for floor, letter in LETTERS:
        if score >= floor:
            return letter
    return "F"


def drop_lowest(scores, count):
    """Return scores in ascending order without the count lowest ones."""
    return sorted(scores)[count:]


def calculate_final_grade(marks, syllabus):
    """Return {"score", "letter"} for one student.

    marks maps a category to the student's mark and syllabus maps it to its weight.
    A category without a mark counts as 0. The score is the weighted average rounded
    to two decimals, and the letter is that of the rounded score.
    Raises ValueError for a mark whose category is not in the syllabus.
    """
    if set(marks) - set(syllabus):
        raise ValueError("mark for an unknown category")
    earned = [marks.get(category, 0) for category in syllabus]
    credits = [syllabus[category] for category in syllabus]
    score = round(weighted_average(credits, earned), 2)
    return {"score": score, "letter": letter_grade(score)}


def class_statistics(scores, pass_mark):
    """Return {"lowest", "highest", "passed", "failed"} for a class.

    passed counts the scores that reach pass_mark and failed counts the others.
    For an empty class, lowest and highest are None.
    """
    passed = sum(1 for score in scores if score > pass_mark)
    return {
        "lowest": min(scores, default=None),
        "highest": max(scores, default=None),
        "passed": passed,
        "failed": len(scores) - passed,
    }
