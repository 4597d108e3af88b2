"""Whatever an agent sends, it gets an observation."""

from hypothesis import given, settings
from hypothesis import strategies as st

from whetstone import Client

NAMES = ["", ".", "..", "/", "workspace", "m.py", "notes", ".git", "loop", "out", "odd", "*", "["]
paths = st.lists(st.sampled_from(NAMES) | st.text(max_size=3), max_size=3).map("/".join)
texts = (
    paths
    | st.text(st.characters(), max_size=20)
    | st.text("\\()[]{}*+?|^$.,-!aCQ19\n\0", max_size=12)
    | st.sampled_from(["x" * 300, "é" * 70_000, "a/" * 100, "b = 2", "@@ @@\n-b = 2\n+c\n"])
)
numbers = st.integers(-2, 10) | st.integers(-(2**33), 2**33)
# Random text is quoted, so that it reaches the shell and runs nothing.
commands = st.sampled_from(["rm -rf .git", "rm -rf * .[a-z]*", "chmod -R 0 .", "kill -9 $$"]) | (
    texts.map(lambda text: "touch -- '" + text.replace("'", "") + "'")
)
patches = texts | st.fixed_dictionaries(
    {"path": paths},
    optional=dict.fromkeys(["unified_diff", "new_content", "old_text", "new_text"], texts),
)
junk = st.none() | texts | numbers | st.floats() | st.lists(texts, max_size=2)


def action(name, needed, **optional):
    params = st.fixed_dictionaries(needed, optional=optional)
    return st.fixed_dictionaries({"action_type": st.just(name), "params": params})


actions = st.one_of(
    action("view_file", {"path": paths | texts}, line_start=numbers, line_end=numbers),
    action("list_directory", {}, path=texts, recursive=st.booleans(), max_depth=numbers),
    action(
        "search_codebase",
        {"query": texts},
        file_glob=texts,
        context_lines=numbers,
        max_results=numbers,
    ),
    action("git_diff", {}, paths=st.lists(texts, max_size=3), stat_only=st.booleans()),
    action("edit_file", {"patch": patches}),
    action("edit_files", {"patches": st.lists(patches, max_size=3)}),
    action("run_shell", {"command": commands}, timeout_sec=numbers, workdir=paths),
    st.dictionaries(st.sampled_from(["action_type", "params", "path"]), junk),
    junk,
)


def test_no_action_gives_an_infrastructure_error(workspaces):
    # A short deadline, so that an error is raised and not retried for minutes.
    with Client(workspaces.address, timeout=20) as client:
        start = client.reset("plain", reward_mode="terminal", max_text_chars=1000)
        start.run_shell(r"ln -s loop loop; ln -s /tmp out; mkdir $'\xff'; ln -s $'\xff' odd")

        @settings(max_examples=120)
        @given(st.lists(actions, min_size=3, max_size=6))
        def play(sequence):
            episode = start.fork()
            for used, chosen in enumerate(sequence, 2):
                result = episode.step(chosen)
                assert result.step == used and result.text.endswith("steps left.")
                assert len(result.text) <= 1000 and result.message.ByteSize() < 30_000

        play()
