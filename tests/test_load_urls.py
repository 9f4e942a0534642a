"""A URL as a loader's `path`. The stores here are made up, and no socket is opened."""

import json
import sys
import tarfile
import traceback
import zipfile

import fsspec
import pandas as pd
import pytest
from fsspec.implementations.local import LocalFileSystem

import workbench
from commands import invoke
from test_partitions import same_baskets, same_table
from workbench import Context, InputError
from workbench_plugins.loaders.baskets import Baskets
from workbench_plugins.loaders.csv import Csv
from workbench_plugins.loaders.parquet import Parquet

SECRET = "hunter2"
ORDERS = "order,item\n" + "".join(f"{order},tea\n{order},jam\n" for order in range(9))
REST = "encode: {use: long, transaction: order, item: item}\nmine: {use: eclat, min_count: 2}\n"


@pytest.fixture
def store(tmp_path, monkeypatch):
    """A folder that answers at sftp://host/, with a driver that tells all when it fails."""
    (root := tmp_path / "store").mkdir()

    class Store(LocalFileSystem):
        cachable = False

        @classmethod
        def _strip_protocol(cls, path):
            return f"{root}/{path.split('/', 3)[3].split('?')[0]}" if "://" in path else path

        def _open(self, path, *arguments, **options):
            if "locked" in path:
                raise RuntimeError(f"{SECRET} is not the password")
            return super()._open(path, *arguments, **options)

    monkeypatch.setitem(sys.modules["fsspec.registry"]._registry, "sftp", Store)
    (root / "a.csv").write_text(ORDERS)
    (root / "b.csv").write_text("Title: May\n\n" + ORDERS)
    return root


def zipped(folder):
    with zipfile.ZipFile(folder / "all.zip", "w") as archive:
        for name in ("b.csv", "a.csv", "x::reference://y.csv"):
            archive.writestr(name, ORDERS)
    return folder / "all.zip"


def test_a_store_is_read_whole_and_in_parts(store):
    pd.read_csv(store / "a.csv").to_parquet(store / "a.parquet", row_group_size=4)
    start = f"sftp://me:{SECRET}@host"
    _, rows, places, _ = same_table(Csv(path=f"{start}/*.csv?key={SECRET}"), 30)
    assert (len(rows), places[0], places[-1]) == (36, "sftp://host/a.csv:2", "sftp://host/b.csv:21")
    assert len(same_table(Parquet(path=f"{start}/a.parquet"), 30)[1]) == 18
    assert len(same_baskets(Baskets(path=f"{start}/a.csv", skip=1), 30)[0]) == 18


def test_archives(store):
    archive = zipped(store)
    with tarfile.open(store / "all.tar.gz", "w:gz") as tar:
        tar.add(store / "a.csv", "in/a.csv")
    _, rows, places, _ = same_table(Csv(path=f"zip://*.csv::file://{archive}"), 30)
    assert (len(rows), places[0]) == (36, f"zip://a.csv::file://{archive}:2")
    assert len(same_table(Csv(path="tar://in/*::sftp://host/all.tar.gz"), 30)[1]) == 18
    for path, complaint in {
        f"zip://c.csv::{archive}": "there is no such file",
        f"zip://*.dat::{archive}": "no file matches",
        f"zip://a.csv::{store}/a.csv": "BadZipFile",
        "zip://a.csv::none.zip": "none.zip: No such file",
        "sftp://host/none.csv": "cannot read sftp://host/none.csv: No such file",
    }.items():
        assert complaint in same_table(Csv(path=path), 30)


@pytest.mark.parametrize(
    "url", ["reference://a", "simplecache::file:///a", "zip://a::github://b", "file://a::zip://b"]
)
def test_other_protocols_are_refused(url):
    with pytest.raises(ValueError, match="URL"):
        Csv(path=url)


@pytest.mark.parametrize("url", ["file://{}/all.zip", "zip://a.csv::all.zip"])
def test_an_output_cannot_overwrite_a_local_file_behind_a_url(tmp_path, url):
    zipped(tmp_path)
    load = f"load: {{use: csv, path: '{url.format(tmp_path)}'}}\n"
    (tmp_path / "p.yaml").write_text(load + REST + "report: {use: csv, path: all.zip}")
    outcome = invoke("check", str(tmp_path / "p.yaml"))
    assert (outcome.exit_code, "input" in outcome.stderr) == (2, True)


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        (f"sftp://me:{SECRET}@host/b.csv?key={SECRET}", "sftp://host/b.csv"),
        ("zip://a.csv::all.zip", "zip://a.csv::file://all.zip"),
        ("file://{}/store/a.csv", "a.csv"),
    ],
)
def test_what_is_written_holds_no_secret_and_no_folder(tmp_path, store, url, kept):
    zipped(tmp_path)
    report = "report: [{use: html, path: out/page.html}, {use: save, path: out/saved}]"
    load = f"load: {{use: csv, path: '{url.format(tmp_path)}'}}\n"
    (tmp_path / "p.yaml").write_text(load + REST + report)
    run = workbench.run(tmp_path / "p.yaml")
    assert run.recipe["load"]["path"] == kept
    assert str(tmp_path) not in (tmp_path / "out" / "page.html").read_text()
    written = [file.read_bytes() for file in (tmp_path / "out").rglob("*.*")]
    assert SECRET.encode() not in b"".join([*written, json.dumps(run.pipeline).encode()])
    (tmp_path / "new.csv").write_text("order,item\n1,tea\n")
    assert len(workbench.load(tmp_path / "out" / "saved").apply(tmp_path / "new.csv")) == 1


@pytest.mark.parametrize(
    "url",
    [
        f"sftp://me:{SECRET}@host/locked.csv",
        f"sftp://host/none.csv?key={SECRET}",
        f"sftp://me:a/{SECRET}@host/a.csv",
        f"sftp://me:{SECRET}::a@host/a.csv",
        f"sftp://me:{SECRET}/a.csv",
        f"sftp://host/a.csv?key=a@{SECRET}",
        f"zip://a.csv::sftp://me:{SECRET}@host/a.csv",
        f"webdav://me:{SECRET}@host/a.csv",
    ],
)
def test_no_message_shows_a_secret(tmp_path, store, url):
    for option, *settings in [
        (f"path: '{url}'",),
        (f"path: {url}",),
        (f"path:{url}",),
        (f"path: ['{url}']",),
        (f"path: '{url}",),
        ("path: x", f"--set=load.path={url}"),
    ]:
        (tmp_path / "p.yaml").write_text(f"load: {{use: csv, {option}}}\n{REST}")
        outcome = invoke("run", str(tmp_path / "p.yaml"), "--debug", *settings)
        assert outcome.exit_code == 2, outcome.stderr
        assert SECRET not in outcome.stdout + outcome.stderr, option
    with pytest.raises((InputError, ValueError)) as caught:
        Csv(path=url).load(Context())
    assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_without_fsspec(monkeypatch):
    monkeypatch.setitem(sys.modules, fsspec.__name__, None)
    with pytest.raises(InputError, match=r'pip install "\.\[dask\]"'):
        Csv(path="zip://a.csv::a.zip").load(Context())


def test_a_command_that_takes_a_file_refuses_a_url_without_quoting_it():
    outcome = invoke("mine", f"sftp://me:{SECRET}@host/a.csv")
    assert (outcome.exit_code, SECRET in outcome.stderr) == (2, False)
    assert "in a pipeline" in outcome.stderr
