import ast

import pytest

from task_builder.source.splicing import Edit, SourceText, spliced

ODD = "é = 1  # é\n\x0c\n(x): int = 'è' + old\ntry:\n\tpass\nexcept A :\n\tpass"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_replacing_nodes_leaves_every_other_character(mark, ending):
    text = mark + ODD.replace("\n", ending)
    file, (first, second, _) = SourceText(text), ast.parse(text.encode()).body
    edits = [file.replacing(second.value.right, "new"), file.replacing(first.value, "22")]
    assert spliced(text, edits) == text.replace("old", "new").replace("1", "22")
    assert [file.line_at(edit.start) for edit in edits] == [3, 1]


def test_lines_can_be_inserted_dropped_and_replaced_at_once():
    file = SourceText("a\nb\nc")
    edits = [(3, 3, "C"), (1, 1, ""), (1, 0, "top\n")]
    assert spliced(file.text, [file.replacing_lines(*edit) for edit in edits]) == "top\nb\nC"


def test_of_two_edits_that_overlap_the_first_in_the_text_stands():
    assert spliced("abcd", [Edit(1, 3, "late"), Edit(0, 2, "early ")]) == "early cd"
