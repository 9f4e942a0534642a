"""The `csv` loader, on files as people save them."""

import bz2
import csv
import gzip
import io
import lzma
from unittest import mock

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reading import Reader, rows_of
from workbench import Context, InputError, tables
from workbench_plugins.loaders.csv import Csv
from workbench_plugins.loaders.header import MOST_COLUMNS
from workbench_plugins.loaders.text import LONGEST_LINE

CLEAN = "order,item,qty\nT1,café,1\nT1,tea,2\nT2,007,3\nT3,NA,1\n"
ROWS = [line.split(",") for line in CLEAN.splitlines()]
HEADER, BODY = CLEAN.split("\n", 1)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    return Reader(tmp_path_factory.mktemp("csv"))


SAVED_AS = {
    "clean": CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "no final line feed": CLEAN.strip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "padding": CLEAN.replace(",", " ,\u00a0"),
    "quotes after spaces": CLEAN.replace("tea", '  "tea"'),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "lines of spaces": CLEAN.replace("\n", "\n  \n"),
    "rows of separators": CLEAN.replace("\n", "\n,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "title": "Sales report\n" + CLEAN,
    "padded title": "Sales;;\n;;\n" + CLEAN.replace(",", ";"),
    "comments": "# Exported: today\n# Source: till\n" + CLEAN.replace(",", "\t"),
    "line break in the header": CLEAN.replace("item", '"item\n"'),
    "pasted exports": CLEAN.replace("T2", "\ufefforder, item, qty\nT2"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_saved_gives_the_clean_table(read, form):
    assert read.rows(SAVED_AS[form]) == ROWS


@pytest.mark.parametrize(
    ("text", "complaint", "settled_by"),
    [
        (f"{HEADER}\n,,kg\n{BODY}", r":2: column 'qty'.*drop_lines: \[2\]", {"drop_lines": [2]}),
        (f"{HEADER}\n--,--,--\n{BODY}", r":2: .*drop_lines: \[2\]", {"drop_lines": [2]}),
        (CLEAN + "Total,,7\n\n", ":6: .*footer: 1", {"footer": 1}),
        (CLEAN + "4 rows\n", ":6: .*before column 'item'.*short_rows", {"footer": 1}),
        (CLEAN + "T4,a,b,1\n", ":6: .*last column, 'qty'.*drop_lines", {"drop_lines": [6]}),
        (BODY, ":1: .*header: false", {"header": False, "names": ROWS[0]}),
        ('"Sales\n' + CLEAN, ":1: a quote", {"skip": 1}),
        (CLEAN.encode("cp1252"), ":2: .*`encoding`", {"encoding": "cp1252"}),
        (CLEAN.encode("utf-16"), ":1: .*`encoding`", {"encoding": "utf-16"}),
        ("a,a,b\n" + BODY, ":1: .*'a'.*`names`", {"header": True, "names": ROWS[0]}),
    ],
)
def test_a_doubtful_file_is_refused_until_an_option_settles_it(read, text, complaint, settled_by):
    with pytest.raises(InputError, match=f"in.csv{complaint}"):
        read.table(text)
    assert read.rows(text, **settled_by) == ROWS


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no rows"),
        ('a,b\n5" nail,"open\n', ":2: a quote"),
        ('a,b\nx,"open\ny,"z"\n', ":2: a quote"),
        ("a,b;c\nd,e;f\n", "`separator`"),
        ("name\nSmith, John\nDoe, Jane\n", ":1: .*`skip: 0`"),
        ("Ann,red,yes\nBob,blue,no\nCy,red,yes\n", ":1: .*header: false"),
        ("Male,2174\nFemale,0\nMale,0\n", ":1: .*header: false"),
        (b"PK\x03\x04\xff", "workbook"),
    ],
)
def test_refusals(read, text, complaint):
    with pytest.raises(InputError, match=complaint):
        read.table(text)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n",
        "order,item\nT1,milk\nT2,7\n",
        "items\na;b\nc;d\n",
        "Favourite fruits\nfig;pear\nfig;kiwi\nlime;pear\nfig;lime\n",
        "1,2,3\n1,0,1\n0,1,1\n",
        "bread,milk\nbread,milk\nbread,\n,milk\n",
        "bread,milk\nbread,milk\nbread,milk\n",
        "id,item\nC536365,a\n536366,b\n536367,c\n536368,d\n",
    ],
)
def test_a_clean_file_is_read_as_it_stands(read, text):
    assert read.rows(text) == [line.split(",") for line in text.splitlines()]


def test_header_rows_are_joined_until_the_names_differ(read):
    text = ",Oslo,Oslo,Oslo\nday,heat,heat,heat\n,,quality,source\n" + "mon,3.6,8,1\n" * 3
    assert read.rows(text)[0] == ["day", "Oslo heat", "Oslo heat quality", "Oslo heat source"]


def test_rows_left_out_are_counted_and_the_rest_keep_their_lines(read):
    table = read.table('a,b\nx,1\n\n"y\nz",2\na,b\nw,3\nTotal,6\n', footer=1)
    assert read.context.dropped == {"blank": 1, "a repeat of the header": 1, "in the footer": 1}
    assert table.index.tolist() == [2, 4, 7]


def test_columns_that_are_not_used_are_not_read_but_keep_their_rows(read):
    assert read.rows("a,b,c\n,,x\nu,v,w\n", only=["A", "b"]) == [["a", "b"], ["", ""], ["u", "v"]]
    assert read.table("a,b\nx,1\na,b\ny,2\n", only=["a"])["a"].tolist() == ["x", "y"]


def test_options_for_missing_cells(read):
    assert read.rows("a,b\n?,x\ny\n", missing="?", short_rows="pad")[1:] == [["", "x"], ["y", ""]]


def test_names_need_to_know_about_the_header():
    with pytest.raises(ValueError, match="header: false"):
        Csv(path="in.csv", names=["a"])


CELLS = st.sampled_from(["a", "b", "c", "1", "0", "007", "2.5", "NA", "é", "x y", 'x"y', "p,q", ""])


@settings(max_examples=300)
@given(st.data(), st.integers(1, 4), st.sampled_from(",;\t|"), st.sampled_from(["\n", "\n\n"]))
def test_small_clean_tables_come_back(read, data, width, separator, line_end):
    row = st.lists(CELLS, min_size=width, max_size=width).filter(any)
    rows = [["k", "my item", "Z", "w2"][:width], *data.draw(st.lists(row, max_size=3))]
    text = io.StringIO()
    csv.writer(text, delimiter=separator if width > 1 else ",", lineterminator=line_end).writerows(
        rows
    )
    assert read.rows(text.getvalue()) == rows


@settings(max_examples=300)
@given(st.data(), st.sampled_from(",\t "), st.sampled_from([None, ["h", "i"]]))
def test_arrow_and_the_row_reader_agree(read, data, separator, only):
    pieces = ["a", " ", '"', '""', '"b,c"', "\0", "\n", '"d\ne"', '"\n"']
    cell = st.lists(st.sampled_from(pieces), max_size=2)
    line = st.lists(cell.map("".join), min_size=3, max_size=3).map(separator.join)
    text = "\n".join([separator.join("hij"), *data.draw(st.lists(line, max_size=3))])

    def outcome():
        try:
            table = read.table(text, separator=separator, header=True, skip=0, only=only)
        except InputError as error:
            return str(error)
        return rows_of(table), table.index.tolist(), read.context.dropped

    with mock.patch("workbench_plugins.loaders.csv._read_even_rows", return_value=None):
        row_by_row = outcome()
    assert outcome() == row_by_row


def test_quoted_cells_do_not_cost_a_reading_row_by_row(read):
    with mock.patch.object(Csv, "_read_row_by_row", side_effect=AssertionError):
        assert read.rows('a,b\n"tray, ","5"", ""x"""\n')[1] == ["tray,", '5", "x"']


def test_nor_do_cells_over_several_lines(read):
    with mock.patch.object(Csv, "_read_row_by_row", side_effect=AssertionError):
        table = read.table('a,b\n"x\n""y""\n\nz",1\n,\nw,"2\n3"\nv,4\n')
    assert rows_of(table)[1:] == [['x\n"y"\n\nz', "1"], ["w", "2\n3"], ["v", "4"]]
    assert (table.index.tolist(), read.context.dropped) == ([2, 7, 9], {"blank": 1})


def test_several_files_are_matched_by_column_name(tmp_path):
    read = Reader(tmp_path)
    read.write("item,qty\ntea,1\n", "day1.csv")
    read.write("QTY;Item\n2;jam\ntwo;fig\n", "day2.csv")
    loader = Csv(path=tmp_path / "day*.csv")
    table = loader.load(Context())
    assert rows_of(table) == [["item", "qty"], ["tea", "1"], ["jam", "2"], ["fig", "two"]]
    with pytest.raises(InputError, match=r"day2\.csv:3: column 'qty' holds 'two'"):
        tables.numbers(table, "qty")
    read.write("item,price\ntea,1\n", "day3.csv")
    with pytest.raises(InputError, match=r"day3\.csv: .*same columns"):
        loader.load(Context())
    with pytest.raises(InputError, match="no file matches"):
        Csv(path=tmp_path / "week*.csv").load(Context())


@pytest.mark.parametrize(("suffix", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files_whole_and_cut_short(read, suffix, codec):
    packed = codec.compress(CLEAN.encode())
    assert read.rows(packed, f"in.csv.{suffix}") == ROWS
    with pytest.raises(InputError, match="damaged"):
        read.table(packed[:-6], f"in.csv.{suffix}")


def test_limits(read):
    with pytest.raises(InputError, match=r":2: .*limit of 16,000,000 bytes"):
        read.table(b"a\n" + b"x" * (LONGEST_LINE + 1))
    with pytest.raises(InputError, match=r":1: .*limit of 100,000 columns"):
        read.table("a," * MOST_COLUMNS + "a\n")


@pytest.mark.parametrize(
    ("name", "options", "for_pandas"),
    [
        ("BreadBasket_DMS.csv", {}, {}),
        ("Groceries_dataset.csv", {}, {}),
        ("Mall_Customers.csv", {}, {}),
        ("adult.csv", {}, {}),
        ("adult.data", {"header": False}, {"header": None}),
        ("bank.csv", {}, {"sep": ";"}),
        ("iris.csv", {}, {}),
        ("online_retail.csv.gz", {}, {}),
        ("titanic_train.csv", {}, {}),
        ("weather_data_cp949.csv", {"encoding": "cp949"}, {"encoding": "cp949", "skiprows": 4}),
    ],
)
def test_real_files_read_as_pandas_reads_them(shared, name, options, for_pandas):
    path = shared / "data" / "real" / name
    table = Csv(path=path, **options).load(Context()).fillna("").reset_index(drop=True)
    expected = pd.read_csv(path, dtype=str, keep_default_na=False, **for_pandas)
    expected = expected.apply(lambda cells: cells.str.strip())
    assert table.equals(expected.set_axis(table.columns, axis=1))
    assert options or list(table.columns) == list(expected.columns)
