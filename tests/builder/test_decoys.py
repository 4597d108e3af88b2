"""The values that an annotation must refuse."""

from task_builder.build.generators.harmless.modules import Module
from task_builder.build.generators.planted.decoys import Decoys

SHOP = Module(
    "src/shop.py",
    b"""\
class Item(Generic[T]): ...
class Book(Item[str]): ...
class Pen(Item): ...
class Till(Generic[T]): ...
class Empty(Exception): ...
class Closed(Exception): ...
""",
)


def of_the_project(*values):
    return [decoy for decoy in Decoys([SHOP], ["src"]).beside(values, SHOP) if "shop:" in decoy]


def test_unrelated_classes_take_the_place_of_the_right_one_and_its_relatives_do_not():
    decoys = of_the_project("None", "[of('shop:Book')]")
    assert decoys == [f"[of('shop:{name}')]" for name in ("Till", "Empty", "Closed")]


def test_classes_with_one_foreign_base_are_related():
    assert "of('shop:Closed')" not in of_the_project("of('shop:Empty')")


def test_a_value_of_no_class_of_the_project_has_no_such_decoys():
    assert of_the_project("of('builtins:int')") == []
