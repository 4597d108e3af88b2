import json
from datetime import date

import pytest

from task_builder.runtimes.building import build_runtime
from task_builder.runtimes.finding.declared import read_declared
from task_builder.runtimes.finding.packages import manifests
from task_builder.runtimes.finding.recipes import find_recipe, why_it_needs_a_runtime
from whetstone.errors import InvalidRequestError
from whetstone.tasks.runtime import Recipe
from whetstone.trees import Tree

PYTHON = {"shop/__init__.py": "__version__ = '1.4'\n", "tests/test_shop.py": "import yarl\n"}
LATELY = date(2025, 6, 1)


def tree(files):
    return Tree.from_files({path: text.encode() for path, text in files.items()})


def node(**manifest):
    return {"package.json": json.dumps(manifest), "index.js": "require('prettier')"}


@pytest.mark.parametrize(
    ("files", "requirements"),
    [
        ({}, "pytest"),
        (
            {
                "pyproject.toml": """
                    [project]
                    name = "Shop"
                    dependencies = ["six>=1", "tomli; python_version < '3.11'"]
                    optional-dependencies = {web = ["yarl<2", "flask"], fast = ["ujson"]}
                    [dependency-groups]
                    base = ["pytest<9"]
                    tests = [{include-group = "base"}, "shop[fast]", "mypy", "pytest>=7"]
                    dev = ["rope"]"""
            },
            "pytest<9,>=7 six>=1 ujson yarl<2",
        ),
        (
            {
                "setup.cfg": "\ufeff[options]\r\ninstall_requires =\r\n  six  # old\r\n"
                "[options.extras_require]\r\nTesting = mock\r\n"
            },
            "mock pytest six",
        ),
        (
            {
                "setup.py": "BASE = ['six']\nMORE = {'tests': ['mock']}\nMORE['tests'] = "
                "MORE['tests'] + ['pytz']\nif __name__ == '__main__':\n"
                "    setup(**dict(install_requires=BASE + ['idna'], extras_require=MORE))"
            },
            "idna mock pytest pytz six",
        ),
        (
            {
                "tox.ini": "[testenv]\ndeps =\n  -r{toxinidir}/ci/all.txt\n  low: six==1.0\n  .",
                "ci/all.txt": "--pre\n-r more.txt\n-r all.txt\nsix==1.16 \\\n  --hash=sha256:ab\n",
                "ci/more.txt": "\ufeffpytest==6.2.5\r\n\r\n",
            },
            "pytest==6.2.5 six==1.16",
        ),
        (
            {
                "pyproject.toml": """
                    [tool.poetry.dependencies]
                    python = "^3.6"
                    six = "^0.4.1"
                    idna = "~2.1"
                    old = {version = "*", python = "~3.6"}
                    ujson = {version = "*", optional = true}
                    [tool.poetry.dev-dependencies]
                    pytest = "^7"
                    black = "*" """,
                "poetry.lock": "[[package]]\nname = 'pytest'\nversion = '7.4.4'\n",
            },
            "idna<2.2,>=2.1 pytest==7.4.4 six<0.5,>=0.4.1",
        ),
        (
            {
                "requirements-dev.txt": "pytest-cov\nflake8\n",
                "pytest.ini": "[pytest]\naddopts=--cov",
            },
            "pytest pytest-cov",
        ),
        (
            {
                "pyproject.toml": "[project]\ndependencies = ['six']\n"
                "optional-dependencies = {full = ['ujson']}",
                "requirements.txt": "\ufeffPyTest==8.4.1\r\n-e .[full]\r\nmkdocs\r\ntrio\r\n",
            },
            "pytest==8.4.1 six trio ujson",
        ),
        (
            {
                "pyproject.toml": "[project]\noptional-dependencies = {full = ['ujson']}",
                "dev-requirements.txt": "-e '.[full]'\npytest\n",
            },
            "pytest ujson",
        ),
        (
            {"pyproject.toml": "[project]\ndependencies = ['six']", "requirements.txt": "gunicorn"},
            "pytest six",
        ),
    ],
)
def test_requirements_are_read_from_each_usual_place(files, requirements):
    assert " ".join(find_recipe(tree(PYTHON | files), LATELY).recipe.requirements) == requirements


@pytest.mark.parametrize(
    ("day", "setup", "python"),
    [
        (date(2019, 2, 1), "", "3.7"),
        (date(2021, 2, 1), "", "3.8"),
        (date(2021, 2, 1), "python_requires='>=3.10'", "3.10"),
        (LATELY, "python_requires='>=3.6.*, <3.9'", "3.8"),
        (LATELY, "classifiers=['Programming Language :: Python :: 3.9']", "3.9"),
    ],
)
def test_python_is_one_that_the_project_knew(day, setup, python):
    assert find_recipe(tree(PYTHON | {"setup.py": f"setup({setup})"}), day).recipe.python == python


def test_nearby_days_share_a_recipe():
    days = (date(2021, 10, 1), date(2021, 12, 31), date(2022, 1, 1))
    first, second, third = (find_recipe(tree(PYTHON), day).recipe for day in days)
    assert first == second != third
    assert first.as_of == days[1]
    assert find_recipe(tree(PYTHON), days[0], exact=True).recipe.as_of == days[0]


def test_the_projects_own_metadata_is_read_without_running_it():
    setup = "setup(name='shop', version=find(), entry_points={'console_scripts': ['s = shop:go']})"
    declared = read_declared(tree(PYTHON | {"setup.py": setup}))
    assert (declared.name, declared.version) == ("shop", "1.4")
    assert declared.entry_points == {"console_scripts": {"s": "shop:go"}}


@pytest.mark.parametrize("setup", ["1+" * 100_000 + "1", "x = ['a']\n" + "x = x + x\n" * 99, "\0"])
def test_a_setup_py_cannot_exhaust_the_reader(setup):
    assert find_recipe(tree(PYTHON | {"setup.py": setup}), LATELY).recipe.requirements == (
        "pytest",
    )


@pytest.mark.parametrize(
    ("files", "packages"),
    [
        (node(), "nodejs=20"),
        (node(engines={"node": "^18.1 || >=22.3"}), "nodejs=22"),
        (node(engines={"node": ">= 12 < 17"}), "nodejs=16"),
        ({"go.mod": "module a.example/b\n", "b.go": "package b"}, "go-nocgo"),
    ],
)
def test_other_languages_get_their_toolchain(files, packages):
    assert find_recipe(tree(files), LATELY).recipe.packages == (packages,)


def test_npm_is_shown_no_script_and_no_linter_that_the_code_does_not_use():
    tools = {"eslint": "8", "jest": "29", "prettier": "3"}
    files = node(devDependencies=tools, scripts={"prepare": "x"}, workspaces=["parts/*"])
    files["parts/a/package.json"] = '{"name": "a", "scripts": {"prepare": "x"}}'
    assert manifests(tree(files)) == {
        "package.json": {
            "devDependencies": {"jest": "29", "prettier": "3"},
            "workspaces": ["parts/a"],
        },
        "parts/a/package.json": {"name": "a"},
    }


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"requirements-test.txt": "pytest>=7\npytest-mock\nsix==1.16\n"}, ""),
        ({"requirements-test.txt": "pytest<9\n"}, "it needs pytest<9"),
        ({"requirements-test.txt": "pytest-asyncio==0.21.1\n"}, "it needs pytest-asyncio==0.21.1"),
        ({"setup.py": "setup(python_requires='<3.9')"}, "it needs Python <3.9"),
        ({"setup.py": "setup(ext_modules=[fast])"}, "it has an extension to compile"),
        ({"setup.py": "setup(ext_modules=[])"}, ""),
    ],
)
def test_a_plain_project_needs_no_runtime(files, reason):
    assert why_it_needs_a_runtime(tree(PYTHON | files)).partition(",")[0] == reason


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (PYTHON | {"setup.py": "setup(python_requires='<3')"}, "it needs Python <3"),
        (PYTHON | {"setup.py": "setup(install_requires=read())"}, "computes install_requires"),
        (PYTHON | {"requirements.txt": "-e git+https://a.example/b"}, "requirements.txt asks for"),
        (PYTHON | {"uv.lock": "package = 1"}, "cannot be read"),
        (node(engines={"node": "8"}), "it needs Node 8"),
        (node() | {"package.json": "{"}, "package.json cannot be read"),
        (node(dependencies={"a": "someone/a"}), "wants a from someone/a"),
        (node(dependencies={"a": "file:../a"}), "wants a from file:../a"),
        (node() | {"package-lock.json": '{"a": {"resolved": "../a"}}'}, "a package from ../a"),
        ({"main.rs": ""}, "no Python, JavaScript or Go"),
    ],
)
def test_what_cannot_be_met_is_refused_with_its_cause(store, files, cause):
    with pytest.raises(InvalidRequestError, match=cause):
        build_runtime(find_recipe(tree(files), LATELY).recipe, tree(files), store)


@pytest.mark.parametrize(
    "recipe",
    [{}, {"python": "3"}, {"python": "3.8", "workdir": "/usr/"}, {"image": "a", "keep": ["../b"]}],
)
def test_a_recipe_that_makes_no_sense_is_refused(recipe):
    with pytest.raises(ValueError, match="validation error"):
        Recipe(**recipe)
