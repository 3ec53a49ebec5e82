"""generate, pack and info, on folders, archives and packs."""

import ctypes
import functools
import gzip
import io
import json
import os
import struct
import tarfile
import zipfile

import pytest

GRAPH = {"dictionary": ["Straße", "b"], "matrix": [[1, 7], [0, 2]]}
TEXT = json.dumps(GRAPH, ensure_ascii=False)
NAMES = ["B.GC", "a b.gc", "a.gc", "a/z.gc", "sub dir/café.gc"]
PASSED_OVER = ["._a.gc", ".git/x.gc", "notes.txt", "__MACOSX/a/._z.gc"]


@pytest.fixture
def info(graphcode):
    return lambda *args: json.loads(graphcode("info", *args, "--format", "json").stdout)


@pytest.fixture
def refusal(graphcode):
    def run(*args, status=1):
        result = graphcode(*args, check=False)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (status, "", 1)
        return result.stderr

    return run


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "mes données"
    for i, name in enumerate(NAMES):
        write(root / name, json.dumps({**GRAPH, "matrix": [[1, i], [0, 2]]}))
    for name in PASSED_OVER:
        write(root / name, "not a Graph Code")
    return root


@functools.cache
def xxhash_library():
    library = ctypes.CDLL("libxxhash.so.0")
    library.XXH64.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint64]
    library.XXH64.restype = ctypes.c_uint64
    return library


def xxh64(data, seed=0):
    return xxhash_library().XXH64(data, len(data), seed)


def read_pack(path):
    """Names and content hash, by docs/formats.md alone."""
    data = path.read_bytes()
    magic, version, _, checksum, n, t, e, w, s, *text = struct.unpack_from("<8sIIQ8Q", data)
    assert (magic, version) == (b"GCPACK\r\n", 1)
    stream = io.BytesIO(data[88:])
    sizes = [8 * (count + 1) for count in (n, n, n, w, s)] + [4 * t, 6 * e, 2 * t, *text]
    arrays = [stream.read(size) for size in sizes]
    assert 88 + sum(sizes) == len(data)
    blocks = [a[at : at + 2**20] for a in arrays for at in range(0, len(a), 2**20)]
    hashes = b"".join(struct.pack("<Q", xxh64(block)) for block in blocks)
    assert checksum == xxh64(hashes, xxh64(data[:16] + bytes(8) + data[24:88]))

    def piece(offsets, values, width, i):
        first, last = struct.unpack_from("<2Q", arrays[offsets], 8 * i)
        return arrays[values][first * width : last * width]

    names = [piece(2, 8, 1, i) for i in range(n)]
    total = 0
    for i, name in enumerate(names):
        ids = struct.iter_unpack("<I", piece(0, 5, 4, i))
        terms = b"".join(struct.pack("<Q", xxh64(piece(3, 9, 1, term))) for (term,) in ids)
        value = i
        for part in (name, terms, piece(0, 7, 2, i), piece(1, 6, 6, i)):
            value = xxh64(part, value)
        total += value
    return [name.decode() for name in names], f"{total % 2**64:016x}"


def test_a_folder_is_its_gc_files_in_bytewise_order(graphcode, info, folder, tmp_path):
    (folder / "a" / "loop").symlink_to(folder)
    graphcode("pack", folder, "--out", tmp_path / "x.gcpack")
    assert read_pack(tmp_path / "x.gcpack") == (NAMES, info(folder)["hash"])


def test_a_pack_of_many_blocks_follows_its_written_spec(graphcode, info, tmp_path):
    graphcode("generate", "dense", "--items", 50, "--out", tmp_path / "x.gcpack")
    assert read_pack(tmp_path / "x.gcpack")[1] == info(tmp_path / "x.gcpack")["hash"]


def test_info_counts(graphcode, info, folder):
    summary = info(folder)
    assert (summary["items"], summary["distinct_terms"], summary["dense_bytes"]) == (5, 2, 40)
    assert (summary["generated"], summary["origin"]) == (False, "mes données")
    assert [summary["edges"][key] for key in ("total", "min", "median", "max")] == [4, 0, 1, 1]
    assert summary["hash"] in graphcode("info", folder).stdout


@pytest.mark.parametrize("profile", ["wapo", "wapo-full", "dense"])
def test_generated_data_stays_itself_through_a_folder(graphcode, info, tmp_path, profile):
    first, files, second = (tmp_path / name for name in ("1.gcpack", "files", "2.gcpack"))
    graphcode("generate", profile, "--items", 30, "--seed", 7, "--out", first)
    graphcode("pack", first, "--out", files)
    graphcode("pack", files, "--out", second)
    assert sorted(f.name for f in files.iterdir()) == [f"{i:010}.gc" for i in range(30)]
    assert first.read_bytes() == second.read_bytes()
    assert info(files)["generated"]
    assert info(second)["origin"].endswith("seed 7")


def test_a_mix_with_generated_items_is_not_called_real(graphcode, info, folder):
    graphcode("generate", "wapo", "--items", 1, "--out", folder / "made")
    assert info(folder)["generated"]


def merged(path):
    """Terms and cells after the merging of repeats, worked out apart from the program."""
    graph = json.loads(path.read_text("latin-1"))
    words = [term.encode().lower() for term in graph["dictionary"]]
    cells = {}
    for i, row in enumerate(graph["matrix"]):
        for j, cell in enumerate(row):
            if cell and (i == j or words[i] != words[j]):
                cells.setdefault((words[i], words[j]), cell)
    return set(words), cells


def test_real_graph_codes_survive_unpacking(graphcode, shared_data, tmp_path):
    for name in ("gmaf", "wapo-graphs"):
        graphcode("pack", shared_data / name, "--out", tmp_path / name)
        for path in sorted((shared_data / name).glob("*.gc"))[:40]:
            assert merged(tmp_path / name / path.name) == merged(path)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        json.dumps(GRAPH, indent="\t").replace("\n", "\r\n\r\n"),
        json.dumps(dict(reversed(GRAPH.items()))),
        TEXT.replace("matrix", "Matrix").replace('"b"', '"B"').replace("7", "7.0"),
    ],
)
def test_files_as_people_save_them(info, tmp_path, text):
    clean = info(write(tmp_path / "clean/x.gc", TEXT))
    assert info(write(tmp_path / "saved/x.gc", text))["hash"] == clean["hash"]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_wide_text_is_named(refusal, tmp_path, encoding):
    assert "UTF-16" in refusal("info", write(tmp_path / "x.gc", TEXT.encode(encoding)))


def test_bad_files_stop_the_load_or_are_recorded(graphcode, info, refusal, folder, tmp_path):
    good = info(folder)["hash"]
    for i in range(6):
        write(folder / f"bad\n{i}.gc", "{")
    os.mkfifo(folder / "pipe.gc")
    with (folder / "big.gc").open("wb") as big:
        big.truncate(256 * 2**20 + 1)
    pack = tmp_path / "x.gcpack"
    message = refusal("pack", folder, "--out", pack)
    assert r"8 bad files: bad\x0a0.gc: bad JSON at line 1" in message
    assert "and 3 more" in message
    assert not pack.exists()
    assert graphcode("pack", folder, "--out", pack, "--skip-invalid").stderr.count("skipped") == 8
    assert info(pack)["hash"] == good
    assert info(pack)["skipped"][-2:] == [
        "big.gc: larger than the limit of 256 MiB per file",
        "pipe.gc: not a regular file",
    ]


def test_wrong_paths_and_flags(refusal, folder, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "no .gc files" in refusal("info", tmp_path / "empty")
    assert "No such file" in refusal("info", tmp_path / "absent")
    assert "not a dataset" in refusal("info", folder / "notes.txt")
    assert "not a dataset" in refusal("info", write(tmp_path / "x.zip", ""))
    assert "not a .gcpack" in refusal("info", write(tmp_path / "x.gcpack", TEXT))
    assert "not an empty folder" in refusal("pack", folder, "--out", folder)
    assert "not as .zip" in refusal("pack", folder, "--out", tmp_path / "y.zip")
    generate = ("--items", 1, "--out", tmp_path / "out", "--dimension")
    assert "dense" in refusal("generate", "wapo", *generate, 5, status=2)
    assert "4,096" in refusal("generate", "dense", *generate, 4097)


def make_zip(folder, path, root, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name in reversed(NAMES + PASSED_OVER):
            archive.write(folder / name, f"{root}/{name}")
    return path


def make_tar(folder, path, root):
    with tarfile.open(path, "w:gz") as archive:
        archive.add(folder, root)
    return path


@pytest.mark.parametrize(
    ("make", "root"),
    [(make_zip, root) for root in (".", "données")]
    + [(make_tar, root) for root in (".", "données", "./a/b", "../.cache/x")],
)
def test_an_archive_is_the_same_collection(graphcode, info, folder, tmp_path, make, root):
    archive = make(folder, tmp_path / "archive", root)
    assert info(folder)["hash"] in graphcode("info", archive, env={"LC_ALL": "C"}).stdout


@pytest.mark.parametrize(
    ("entries", "names"),
    [
        (["c/sub/", "c/sub/b.gc", "c/a.gc"], ["a.gc", "sub/b.gc"]),
        (["c\\sub\\", "c\\sub\\b.gc", "c\\a.gc"], ["a.gc", "sub/b.gc"]),
        (["sub/", "sub/b.gc", "a.gc"], ["a.gc", "sub/b.gc"]),
        (["data/._c", "data/c/", "data/c/._a.gc", "data/c/a.gc"], ["a.gc"]),
        (["./._.", "./", "./sub/", "./sub/b.gc"], ["sub/b.gc"]),
    ],
)
def test_the_archived_folder_is_no_part_of_a_name(graphcode, tmp_path, entries, names):
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        for entry in entries:
            archive.writestr(entry, TEXT if entry.endswith(".gc") else "")
    graphcode("pack", tmp_path / "x.zip", "--out", tmp_path / "x.gcpack")
    assert read_pack(tmp_path / "x.gcpack")[0] == names


@pytest.mark.parametrize("make", [make_zip, make_tar])
def test_a_cut_archive_is_refused(refusal, folder, tmp_path, make):
    data = make(folder, tmp_path / "archive", ".").read_bytes()
    for size in (*range(40, len(data), len(data) // 12), len(data) - 4):
        refusal("info", write(tmp_path / "cut", data[:size]), "--skip-invalid")


def test_a_tar_cut_between_two_files_is_refused(info, refusal, folder, tmp_path):
    whole = write(
        tmp_path / "x.tar", gzip.decompress(make_tar(folder, tmp_path / "a", ".").read_bytes())
    )
    assert info(whole)["items"] == len(NAMES)
    with tarfile.open(whole) as archive:
        cut = whole.read_bytes()[: archive.getmembers()[-1].offset]
    assert "cut short" in refusal("info", write(tmp_path / "cut.tar", cut))


def test_an_altered_archive_is_refused(refusal, folder, tmp_path):
    plain_tar = gzip.decompress(make_tar(folder, tmp_path / "a", ".").read_bytes())
    plain_zip = make_zip(folder, tmp_path / "b", ".", zipfile.ZIP_STORED).read_bytes()
    for stored in (gzip.compress(plain_tar, 0), plain_zip):
        altered = write(tmp_path / "altered", stored.replace(b"[[1, 3]", b"[[1, 9]"))
        assert "cannot read the archive" in refusal("info", altered, "--skip-invalid")


def test_repeats_and_links_in_an_archive_are_named(refusal, folder, tmp_path):
    (folder / "link.gc").symlink_to("a.gc")
    assert "link.gc: a link" in refusal("info", make_tar(folder, tmp_path / "links", "."))
    with tarfile.open(tmp_path / "twice", "w") as archive:
        for name in ("a.gc", "B.GC"):
            archive.add(folder / name, "x.gc")
    assert "x.gc twice" in refusal("info", tmp_path / "twice")
