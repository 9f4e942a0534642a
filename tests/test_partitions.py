"""A loader's partitions, read one by one, against its `load`."""

import gzip
import pickle
import random
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from workbench import Context, InputError, Transactions, tables
from workbench_plugins.loaders import basket_parts, basket_separator, csv_parts, header, text
from workbench_plugins.loaders.baskets import Baskets
from workbench_plugins.loaders.csv import Csv
from workbench_plugins.loaders.parquet import Parquet


def sent(value):
    return pickle.loads(pickle.dumps(value))


class Afar(Context):
    """Whatever it maps goes there and back as it would to a worker."""

    def map(self, work, tasks, what, brief=False):
        return [sent(sent(work)(sent(task))) for task in tasks]


def read_parts(loader, size, context):
    return [sent(read)(context) for read in loader.partitions(size, Afar(columns=context.columns))]


def told(context):
    return context.dropped, sorted(note for note in context.notes if "Left out" not in note)


def table_outcome(read, columns=None):
    context = Context(columns=columns, threads=1)
    try:
        parts = read(context)
    except InputError as error:
        return str(error)
    (shape,) = {
        (*map(str, part.dtypes.items()), origin.header, origin.decimal, origin.files[0])
        for part in parts
        for origin in [tables.origin_of(part)]
    }
    places = [tables.place_of(part, row) for part in parts for row in range(len(part))]
    rows = [row for part in parts for row in part.to_numpy(object, na_value=None).tolist()]
    return shape, rows, places, told(context)


def same_table(loader, size, columns=None):
    whole = table_outcome(lambda context: [loader.load(context)], columns)
    assert table_outcome(lambda context: read_parts(loader, size, context), columns) == whole
    return whole


def baskets_in_parts(loader, size, context):
    parts = read_parts(loader, size, context)
    typed = [row for one in parts for row in Transactions.from_mentions(one, case="keep").items]
    counts = Counter(label for row in typed for label in row)
    texts = sorted(counts)
    whole = loader.labelled_whole(
        pa.array(texts, pa.large_string()), np.array([counts[one] for one in texts], np.int64)
    )
    final = dict(zip(texts, whole.to_lists(), strict=True))
    return [sorted({new for label in row for new in final[label]}) for row in typed], whole


def same_baskets(loader, size):
    def outcome(read):
        context = Context(threads=1)
        try:
            rows, transactions = read(context)
        except InputError as error:
            return str(error)
        return rows, list(transactions.labels), transactions.spellings, told(context)

    whole = outcome(lambda context: ((loaded := loader.load(context)).to_lists(), loaded))
    assert outcome(lambda context: baskets_in_parts(loader, size, context)) == whole
    return whole


@pytest.fixture
def short_heads(monkeypatch):
    """So that small files are judged by their tops, as large ones are."""
    monkeypatch.setattr(text, "_HEAD_BYTES", 32)
    monkeypatch.setattr(header, "_SAMPLE_ROWS", 6)
    monkeypatch.setattr(csv_parts, "_TAIL", 3)
    for module in (basket_parts, basket_separator):
        monkeypatch.setattr(module, "SAMPLE_BYTES", 60)


def saved(lines, path, rng, encoding):
    end = rng.choice(["\n", "\n", "\r\n", "\r"])
    content = ("\n".join(lines) + rng.choice(["", "\n", "\n\n\n"])).replace("\n", end)
    mark = "\ufeff" * (encoding == "utf-8" and rng.random() < 0.3)
    data = (mark + content).encode(encoding, "ignore")
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)


def awkward_table(rng, names):
    mark = rng.choice(",,;\t|")
    odd = ['"a\nb"', f'"x{mark}\n\n""y"""', '5" nail', ' "p\nq"', '""', '"u"v"', '"\n"', "", " "]
    cells = ["tea", "café", "7", "NA"] * 4 + rng.sample([*odd, *names], rng.randrange(5))
    tail = mark * (rng.random() < 0.2)
    top = mark.join(rng.choice([name, f'"{name}"']) for name in names) + tail
    extras = [
        "",
        mark * 2,
        " ",
        top,
        "\ufeff" + top,
        f"a{mark}b{mark}c{mark}late",
        "short",
        '"open',
    ]
    extras = rng.sample(extras, rng.randrange(3))
    rows = [
        rng.choice(extras)
        if extras and rng.random() < 0.1
        else mark.join(rng.choices(cells, k=3)) + tail
        for _ in range(rng.choice([0, 2, 12, 25]))
    ]
    above = rng.choice([[], [], [], [f"sep={mark}"], ["Report: May", ""]])
    below = rng.choice([[]] * 5 + [[f"Total{mark}1{mark}2{tail}", mark], ["", 'the "end']])
    return [*above, top, *rows, *below]


@pytest.mark.parametrize("seed", range(4))
def test_awkward_tables(tmp_path, short_heads, seed):
    rng, outcomes = random.Random(seed), Counter()
    choices = {
        "header": [True, True, False],
        "skip": [0, 1],
        "footer": [0, 1, 2],
        "missing": ["NA"],
    }
    choices |= {"drop_lines": [[3, 9]], "short_rows": ["pad"]}
    for trial in range(100):
        encoding = rng.choice(["utf-8"] * 4 + ["cp1252", "utf-16", "utf-8-sig"])
        for number in range(rng.choice([1, 1, 1, 3])):
            names = rng.sample(["order", "ITEM", "qty"], 3) if number else ["order", "item", "qty"]
            path = tmp_path / f"{trial}-{number}.csv{rng.choice([''] * 7 + ['.gz'])}"
            saved(awkward_table(rng, names), path, rng, encoding)
        options = {name: rng.choice(some) for name, some in choices.items() if rng.random() < 0.3}
        if "header" in options and rng.random() < 0.2:
            options["names"] = ["item", "b", "c"]
        loader = Csv(path=tmp_path / f"{trial}-*", encoding=encoding, **options)
        columns = rng.choice([None, None, frozenset(["item"]), frozenset(["qty", "item"])])
        size = rng.choice([7, 20, 60, 1000])
        whole = table_outcome(lambda context: [loader.load(context)], columns)  # noqa: B023
        if number and isinstance(whole, str):  # Of faults in several files, any may come first.
            with pytest.raises(InputError):
                read_parts(loader, size, Context(columns=columns))
        else:
            outcomes[type(same_table(loader, size, columns))] += 1
    assert min(outcomes[str], outcomes[tuple]) > 10


@pytest.mark.parametrize("seed", range(3))
def test_awkward_baskets(tmp_path, short_heads, seed):
    rng, outcomes = random.Random(seed), Counter()
    odd = ['"a\nb"', '"x,y"', '5" nail', "", " ", "a;b", "c\td", '"open', "oat bar", '"\n"']
    for trial in range(100):
        encoding, mark = rng.choice(["utf-8"] * 4 + ["cp1252", "utf-16"]), rng.choice(",; \t")
        items = rng.choice([["tea", "Tea", "TEA", "café", "jam"], ["1", "2", "33"]])
        late = items * 3 + rng.sample(odd, rng.randrange(4))
        # With two faults, either may be found first.
        lines = rng.choice([[], [], [], [f"sep={mark}"], ["# a comment"] * ('"open' not in late)])
        lines += rng.choices(items, k=rng.choice([0, 1, 40]))
        lines += [
            mark.join(rng.choices(late, k=rng.randrange(4))) for _ in range(rng.randrange(20))
        ]
        path = tmp_path / f"{trial}{rng.choice(['.csv', '.dat', '.dat', '.csv.gz'])}"
        saved(lines, path, rng, encoding)
        choices = {"skip": [0, 2], "separator": [mark], "case": ["keep"], "ignore": [items[-1]]}
        options = {name: rng.choice(some) for name, some in choices.items() if rng.random() < 0.2}
        loader = Baskets(path=path, encoding=encoding, **options)
        outcomes[type(same_baskets(loader, rng.choice([5, 20, 60, 1000])))] += 1
    assert min(outcomes[str], outcomes[tuple]) > 5


def test_a_separator_that_shows_only_after_megabytes(tmp_path):
    (path := tmp_path / "late.txt").write_text(f"{'oat bar' * 20}\n" * 20_000 + "tea;oat bar\n")
    rows, *_ = same_baskets(Baskets(path=path), 1 << 20)
    assert rows[-1] == ["oat bar", "tea"]


def test_small_files_of_baskets_are_read_together(tmp_path):
    for name, content in {
        "a.csv": "x,y\n\nx\n",
        "b.json": '[["x"], []]',
        "c.dat": "1 2\n" * 30,
    }.items():
        (tmp_path / name).write_text(content)
    loader = Baskets(path=tmp_path / "*")
    assert list(map(len, read_parts(loader, 40, Context()))) == [4, 10, 10, 10]
    same_baskets(loader, 40)


def test_parts_are_of_about_the_size_though_most_lines_are_within_quotes(tmp_path):
    (path := tmp_path / "in.csv").write_text("id,note\n" + '1,"a\nb\nc\nd\ne\nf\ng\nh"\n' * 1000)
    sizes = list(map(len, read_parts(Csv(path=path), 2000, Context())))
    assert sizes == [100] * 10


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (b"1,caf\xe9", "not utf-8"),
        (b'1,"tea', "a quote opens"),
        (b"1,a,b", r"drop_lines: \[9002\]"),
    ],
)
def test_a_fault_far_down_has_its_true_line(tmp_path, line, complaint):
    rows = b"1,tea\r\n" * 9000
    (path := tmp_path / "in.csv").write_bytes(b"id,item\r\n" + rows + line + b"\r\n" + rows)
    with pytest.raises(InputError, match=rf"in\.csv:9002: .*{complaint}"):
        read_parts(Csv(path=path), 10_000, Context())


def test_parquet(tmp_path):
    rng = np.random.default_rng(0)
    for number, rows in enumerate([50, 0, 7, 3]):
        table = pa.table(
            {
                "item": pa.array(rng.choice([" tea", "", "NA"], rows).tolist(), pa.string()),
                "qty": rng.integers(9, size=rows) / 2 if number == 2 else np.arange(rows),
                "who": pa.array([{"town": "Ely"}] * rows, pa.struct({"town": pa.string()})),
            }
        )
        table = table.select([2, 1, 0]) if number else table
        pq.write_table(table, tmp_path / f"{number}.parquet", row_group_size=6)
    loader = Parquet(path=tmp_path / "*.parquet", missing="NA")
    for size in (1, 700, 10**6):
        for columns in (None, frozenset(["QTY", "who.town"])):
            assert len(same_table(loader, size, columns)[1]) == 60
    assert [len(loader.partitions(size, Afar())) for size in (1, 10**6)] == [13, 1]
    pd.DataFrame({"other": [1]}).to_parquet(tmp_path / "4.parquet")
    assert "same columns" in same_table(loader, 1)
    (tmp_path / "5.parquet").write_text("text")
    assert "cannot be read as Parquet" in same_table(loader, 1)


@pytest.mark.parametrize("kind", [Csv, Baskets, Parquet])
def test_only_the_workers_touch_files_and_they_may_be_in_another_folder(
    tmp_path, monkeypatch, kind
):
    (home := tmp_path / "home").mkdir()
    (home / "data").mkdir()
    table = pd.DataFrame({"item": ["tea", "item"] * 9, "qty": range(18)})
    write = table.to_parquet if kind is Parquet else table.to_csv
    monkeypatch.chdir(home)

    class Elsewhere(Afar):
        def map(self, work, tasks, what, brief=False):
            with monkeypatch.context() as patch:
                patch.chdir(tmp_path)
                write(file := home / "data" / "in.x", index=False)
                outcomes = super().map(work, tasks, what)
                file.unlink()
            return outcomes

    loader = kind(path=Path("data/*.x"))
    reads = loader.partitions(30, Elsewhere())
    write(home / "data" / "in.x", index=False)
    monkeypatch.chdir(tmp_path)
    parts = [read(Context()) for read in reads]
    assert (loader.needs_whole(), sum(map(len, parts))) == (None, 18 + (kind is Baskets))
    if kind is not Baskets:
        assert tables.place_of(parts[-1], -1) == f"data/in.x:{18 + (kind is Csv)}"
    for path, complaint in {"none.x": "^none.x: No such", "none*": r"matches none\*"}.items():
        with pytest.raises(InputError, match=complaint):
            kind(path=path).partitions(30, Afar())
