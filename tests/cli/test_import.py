"""graphcode import --method gmaf, from files as they are delivered to the graphs that it writes."""

import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import tarfile
import time
import zipfile
from pathlib import Path

import pytest

QUIRKS = Path(__file__).parents[1] / "import" / "quirks.jl"
FIELDS = {"root-asset", "date", "type", "author", "source", "title"}
OWL = '{"id": "a", "title": "Barn", "text": "The owl hunts."}'
FOX = '{"id": "b", "text": "The fox sleeps."}'


def graphs_in(folder):
    return {path.name: json.loads(path.read_bytes()) for path in sorted(folder.iterdir())}


def terms(graph):
    return set(graph["dictionary"]) - FIELDS


def lines_of(texts):
    return "".join(json.dumps({"id": key, "text": text}) + "\n" for key, text in texts.items())


@pytest.fixture
def imported(graphcode, tmp_path):
    """Imports a path, or the content of a file, and gives the graphs by name."""

    def run(source, *options):
        if not isinstance(source, Path):
            content = source if isinstance(source, bytes) else source.encode()
            source = tmp_path / "my entrées.jsonl"
            source.write_bytes(content)
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        run.result = graphcode(
            "import", source, "--method", "gmaf", "--out", tmp_path / "out", *options
        )
        return graphs_in(tmp_path / "out")

    return run


@pytest.fixture
def refusal(graphcode, tmp_path):
    """The one line with which an import of these bytes is refused, leaving nothing behind."""

    def run(content, *options, name="in.jsonl"):
        (tmp_path / name).write_bytes(content)
        result = graphcode("import", name, "--out", "out", *options, cwd=tmp_path, check=False)
        assert result.returncode == 1
        assert len(result.stderr.splitlines()) == 1
        assert [path.name for path in tmp_path.iterdir()] == [name]
        return result.stderr

    return run


@pytest.fixture(scope="module")
def nouns():
    with Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"), "index.noun").open() as index:
        return [word for word in (line.partition(" ")[0] for line in index) if word.isalpha()]


def test_the_quirks_of_trec(imported):
    usual = {"1400000000000", "article", "night desk", "sample gazette"}
    found = {name: terms(graph) for name, graph in imported(QUIRKS).items()}
    assert found == {
        "tram.gc": usual | {"tram", "line", "driver", "stopped", "cheer"},
        "holes.gc": usual - {"night desk"} | {"potter", "shaped", "vase"},
        "no-body.gc": {"1400000000000", "article"},
        "null-contents.gc": usual | {"comet"},
        "other-blocks.gc": usual - {"article"} | {"blog", "chess", "final", "bishop", "rook"},
        "date-block.gc": usual - {"1400000000000"} | {"1500000000000", "flood", "river", "rose"},
        "markup.gc": usual | {"opera", "ballet", "tenor", "sang", "aria"},
    }
    assert "left out 1 document with a repeated id" in imported.result.stdout


def test_the_shared_quirks(imported, shared_data):
    graphs = imported(shared_data / "trec-quirks.jl")
    assert len(graphs) == 8
    bodies = {
        "plain": "ferry harbor captain engine",
        "null-block": "farmer apple market",
        "null-title": "violin cathedral music",
        "null-author": "geologist glacier",
        "odd-blocks": "baker medal",
        "no-date": "welder tunnel 1325376000000",
        "markup": "waiter coffee pastry",
    }
    for name, words in bodies.items():
        assert set(words.split()) <= terms(graphs[name + ".gc"])
    unwanted = {"giraffe", "zebra", "class", "em", "amp", "walrus", "second", "copy", "flour"}
    assert not any(unwanted & terms(graph) for graph in graphs.values())


def test_trec_reads_the_same_however_it_is_packed(imported, tmp_path):
    folder = tmp_path / "Post.v4"
    (folder / "data").mkdir(parents=True)
    (folder / "README.md").write_text("zebra")
    (folder / "data" / "._post.jl").write_bytes(b"\0\5")
    (folder / "data" / "empty.jl").touch()
    shutil.copy(QUIRKS, folder / "data" / "post.jl")
    with tarfile.open(tmp_path / "post.tar.gz", "w:gz") as archive:
        archive.add(folder, folder.name)
    (tmp_path / "post.jl.gz").write_bytes(gzip.compress(QUIRKS.read_bytes()))
    expected = imported(QUIRKS)
    for source in (folder, tmp_path / "post.tar.gz", tmp_path / "post.jl.gz"):
        assert imported(source) == expected
        assert imported(source, "--format", "trec") == expected


def test_half_a_surrogate_pair_stops_nothing(imported):
    blocks = [
        {"type": "tweet", "content": {"text": "cut \ud83d"}},
        {"type": "sanitized_html", "content": "owl\ud83d \udc00fox \\ud83d \U0001d421en"},
        "cow",
    ]
    graphs = imported(json.dumps({"id": "a", "contents": blocks}))
    assert terms(graphs["a.gc"]) == {"owl", "fox", "hen", "cow"}


def test_accents_make_no_difference(imported):
    def article(author, text):
        blocks = [{"type": "sanitized_html", "content": text}]
        return imported(json.dumps({"id": "a", "author": author, "contents": blocks}))["a.gc"]

    graph = article("\u00c9lise", "caf\u00e9 na\u00efve")
    assert terms(graph) == {"\u00c9lise", "cafe", "naive"}
    assert article("E\u0301lise", "cafe\u0301 na&iuml;ve") == graph


def test_a_text_query_tells_what_it_left_out(imported, graphcode, tmp_path):
    imported(lines_of({"a": "The owl hunts.", "b": "The company sells an engine."}))
    result = graphcode("search", tmp_path / "out", "--text", "companies, engines, xyzzy")
    assert result.stdout.splitlines()[1].endswith("b.gc")
    assert "stems: xyzzy" in result.stderr
    assert "engines -> engine" in result.stderr


def test_text_files(imported, tmp_path):
    files = {
        "a.txt": b"\xef\xbb\xbfOwl\r\n",
        "sub/b.md": "café fox".encode(),
        "empty": b"",
        ".c": b"x",
    }
    with zipfile.ZipFile(tmp_path / "notes.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
        archive.extractall(tmp_path / "notes")
    graphs = imported(tmp_path / "notes")
    found = {name: terms(graph) for name, graph in graphs.items()}
    assert found == {"a.txt.gc": {"owl"}, "sub_b.md.gc": {"cafe", "fox"}, "empty.gc": set()}
    assert "passed over 1 hidden file\n" in imported.result.stdout
    assert "found 1 document with no English word" in imported.result.stdout
    assert imported(tmp_path / "notes.zip") == graphs
    assert imported(tmp_path / "notes.zip", "--format", "text") == graphs
    assert imported(tmp_path / "notes" / "a.txt") == {"a.txt.gc": graphs["a.txt.gc"]}


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{OWL}\r\n\ufeff{FOX}\r\n",
        f"\n  {OWL}\t\n\n \n{FOX}",
        f"{FOX}\n{OWL}\n",
        '{"Text": "The owl hunts.", "x": {"id": 1}, "TITLE": "Barn", "ID": "a"}\n' + FOX,
        OWL.replace('"text"', '"contents"') + "\n" + FOX.replace('"id"', '"_id"'),
        OWL + '\n{"id": "b", "title": NaN, "text": "The fox sleeps.", "score": -Infinity}',
        OWL.replace(" owl ", r"\ud83dowl\uDE00\ud83d\ude00\uD83D\ud83d ") + "\n" + FOX,
    ],
)
def test_lines_as_people_save_them(imported, content):
    assert imported(content) == imported(f"{OWL}\n{FOX}\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"id": "c", "text" "x"}', "bad JSON at column 20"),
        ('{"id": "c", "text": "cut sh', "not one whole JSON object"),
        (json.dumps({"id": "c", "text": "x"}, indent=2), "pretty-printed"),
        (f"[{FOX}]", "each line must be a JSON object"),
        ("```jsonl", "starts with '```jsonl'"),
        ("# notes", "starts with '# notes'"),
        (f"{FOX}\r{FOX}", "LF or CRLF"),
        ('{"text": "x"}', "no 'id'"),
        ('{"id": "c", "body": "x"}', "no 'text'"),
        ('{"id": "c", "text": ["x"]}', "'text' must be a string"),
        ('{"id": "c", "contents": {}}', "list of blocks"),
        ('{"id": "' + "c" * 5000 + '", "text": "x"}', "4 KiB"),
        ('{"id": ' + "[" * 100000 + "}", "64 deep"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_line_is_named(refusal, line, cause):
    message = refusal(f"{OWL}\n\n{line}\n".encode())
    assert "in.jsonl:3: " in message
    assert cause in message


def test_unusable_files_are_refused(refusal):
    assert "UTF-16" in refusal(f"{OWL}\n".encode("utf-16"))
    assert "no document" in refusal(b"\n")
    assert "no document" in refusal(b"")
    assert "--format jsonl" in refusal(OWL.encode(), "--format", "trec")
    assert "--format trec" in refusal(QUIRKS.read_bytes(), "--format", "jsonl")
    assert "wordnet-base" in refusal(OWL.encode(), "--wordnet", "nowhere")


def test_a_cut_archive_is_refused_even_when_skipping(refusal):
    packed = gzip.compress(lines_of(dict.fromkeys(range(50000), "owl")).encode())
    assert "in.gz" in refusal(packed[: len(packed) // 2], "--skip-invalid", name="in.gz")


def test_a_line_past_the_limit(refusal, imported):
    content = b"x" * (65 << 20) + f"\n{OWL}\n".encode()
    assert "in.jsonl:1: longer than 64 MiB" in refusal(content)
    assert list(imported(content, "--skip-invalid")) == ["a.gc"]


def test_skip_invalid_and_limit(imported):
    assert list(imported(f"{OWL}\noops\n{FOX}\n", "--skip-invalid")) == ["a.gc", "b.gc"]
    assert ".jsonl:2: " in imported.result.stderr
    assert "1 document that could not be read" in imported.result.stdout
    assert list(imported(f"{FOX}\n{FOX}\n{OWL}\noops\n", "--limit", "2")) == ["a.gc", "b.gc"]


def test_an_article_past_the_term_limit_is_left_out(imported, nouns):
    assert list(imported(lines_of({"long": ". ".join(nouns[:5000]), "short": "owl"}))) == [
        "short.gc"
    ]
    assert "long.gc: more than 4,096 terms" in imported.result.stderr


def test_an_id_is_never_a_path(imported):
    graphs = imported(lines_of({"../up": "owl", "/x/y": "fox", "_x_Y": "hen", 7: "cow"}))
    assert set(graphs) == {"_._up.gc", "_x_y.gc", "_x_Y~2.gc", "7.gc"}


def test_common_words_are_dropped(imported):
    lines = lines_of({"a": "owl fox hen cow", "b": "owl fox hen", "c": "owl fox", "d": "owl"})
    assert terms(imported(lines)["a.gc"]) == {"hen", "cow"}
    assert terms(imported(lines, "--common-share", "1")["a.gc"]) == {"fox", "hen", "cow"}
    assert terms(imported(lines, "--common-count", "2")["a.gc"]) == {"cow"}
    assert len(terms(imported(lines, "--keep-common")["a.gc"])) == 4
    assert len(terms(imported(lines, "--limit", "1")["a.gc"])) == 4


@pytest.mark.parametrize("method", ["words", "gmaf"])
def test_threads_leave_no_mark(graphcode, tmp_path, nouns, method):
    draw = random.Random(1)
    with (tmp_path / "in.jsonl").open("w") as file:
        for _ in range(3000):
            text = ". ".join(" ".join(draw.choices(nouns[:2000], k=5)) for _ in range(4))
            print(json.dumps({"id": draw.randrange(4000), "text": text, "x": "." * 999}), file=file)
    packs = set()
    for threads in (1, 2, 7):
        options = ["--out", "out.gcpack", "--threads", threads, "--common-count", 25]
        graphcode("import", "in.jsonl", "--method", method, *options, cwd=tmp_path)
        packs.add((tmp_path / "out.gcpack").read_bytes())
    assert len(packs) == 1


def test_a_pack_and_a_folder_hold_the_same(graphcode, imported, tmp_path):
    graphcode("import", QUIRKS, "--method", "gmaf", "--out", tmp_path / "a.gcpack")
    graphcode("pack", tmp_path / "a.gcpack", "--out", tmp_path / "unpacked")
    assert graphs_in(tmp_path / "unpacked") == imported(QUIRKS)


def test_a_killed_import_leaves_no_output(graphcode_binary, tmp_path):
    (tmp_path / "in.jsonl").write_text(lines_of(dict.fromkeys(range(50000), "owl")))
    command = [graphcode_binary, "import", "in.jsonl", "--out", "out"]

    def has_written():  # Path.glob() would fail on a folder that is renamed meanwhile.
        return any(name.endswith(".gc") for *_, names in os.walk(tmp_path) for name in names)

    with subprocess.Popen(command, cwd=tmp_path) as process:
        while process.poll() is None and not has_written():
            time.sleep(0.005)
        process.kill()
    if process.returncode != -signal.SIGKILL:
        pytest.skip("the import ended before it could be killed")
    assert not (tmp_path / "out").exists()


def test_the_sample_is_the_import_of_its_text(imported, source_dir):
    datasets = source_dir / "datasets"
    assert imported(datasets / "sample.jsonl") == graphs_in(datasets / "sample")
