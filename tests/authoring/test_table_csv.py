import csv
import io

import pytest
from authoring_checks import grid
from hypothesis import given
from hypothesis import strategies as st

import hashee_codec as hc
from hashee_codec import authoring as ui

NUTS = [["item", "price"], ["nut", "1,50"], ["écrou", "007"]]


def lines(text):
    return io.StringIO(text, newline="")


@pytest.fixture
def file(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "data.csv").write_bytes(text.encode(encoding))
        return tmp_path / "data.csv"

    return save


@pytest.fixture(params=["path", "reader", "dict reader"])
def source(request, file):
    readers = {"reader": csv.reader, "dict reader": csv.DictReader}
    return file if request.param == "path" else lambda text: readers[request.param](lines(text))


def refusal(data, **options):
    with pytest.raises(hc.ValidationError) as caught:
        ui.table_from(data, **options)
    assert caught.value.code == "invalid_csv"
    assert "nut" not in str(caught.value)
    assert caught.value.__context__ is None
    return str(caught.value)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\r\n007,\r\n", [["a", "b"], ["007", ""]]),
        ("a,b\r1,2", [["a", "b"], ["1", "2"]]),
        ("\n \na,b\n   \n1,2\n,\n\n", [["a", "b"], ["1", "2"]]),
        ("a,a,\n1,2,3\n", [["a", "a (2)", "column 3"], ["1", "2", "3"]]),
        ("a,b,,\n1,2,,\n", [["a", "b"], ["1", "2"]]),
        ("a,b\n1,2,\n3,4,\n", [["a", "b"], ["1", "2"], ["3", "4"]]),
        ("a,b,\n1,2\n", [["a", "b"], ["1", "2"]]),
        ('a,"x, ""y"""\n1,"2;3"\n', [["a", 'x, "y"'], ["1", "2;3"]]),
        ('a,b\n1,"two\nlines"\n', [["a", "b"], ["1", "two\nlines"]]),
        (
            'a,b\n1,"Main St\nSpringfield, IL"\n2,x\n',
            [["a", "b"], ["1", "Main St\nSpringfield, IL"], ["2", "x"]],
        ),
        ('a,b\n1,6" nail\n', [["a", "b"], ["1", '6" nail']]),
        ("\n\na\n1\nx;y\n2\n", [["a"], ["1"], ["x;y"], ["2"]]),
        (",b\n1,2\n", [["column 1", "b"], ["1", "2"]]),
        ("a,b\n", [["a", "b"]]),
        ("", [[]]),
    ],
)
def test_csv_as_people_save_it(source, mark, text, expected):
    assert grid(source(mark + text)) == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(
    "text",
    [
        '"item","price"\nnut,"1,50"\nécrou,007\n',
        'item, price \nnut , "1,50"\nécrou, 007',
        "item;price\r\nnut;1,50\r\nécrou;007\r\n",
        "item\tprice\nnut\t1,50\nécrou\t007\n",
        "sep=;\r\nitem;price\r\nnut;1,50\r\nécrou;007\r\n",
        '"sep=|"\nitem|price\nnut|1,50\nécrou|007\n',
    ],
)
def test_a_file_in_any_usual_form(file, text, encoding):
    assert grid(file(text, encoding)) == NUTS


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item,price\nnut,1\n\nnut,1,50\n", "line 4: this has 3 cells and line 1 has 2; quote"),
        ("item,price,note\nnut,1,50,\nnut,2,\n", "line 2: this has 4 cells"),
        ("item,price\nnut,1\nEnd of report\n", "line 3: this has 1 cell and line 1 has 2"),
        ("price\n1,50\n", "line 1: this has one cell and the rows have more"),
        ("Stock\nitem,price\nnut,1\n", "line 1: this has one cell and the rows have more"),
        ("Stock,\n,\nitem,price\nnut,1\n", "line 1: this has one cell and the rows have more"),
        ("Stock\nitem;price\nnut;1\n", "title"),
        ("Stock\n\nitem\nnut\n", "line 1: this looks like a title"),
        ("# Exported: today\nitem\nnut\n", "line 1: this looks like a title"),
        ("What,,Cost,\nitem,size,net,tax\nnut,1,2,3\n", "line 1: this has blank names"),
        ("item;price, EUR\nnut;1,50\nnut;2,50;x\n", 'line 1: the separator looks like ";"'),
        ("```csv\nitem\nnut\n```\n", "line 1: this is a code fence"),
        ("| item | price |\n|---|---|\n| nut | 1 |\n", 'line 1: the separator looks like "|"'),
        ('n,size\n1,"6 inch\n2,ok', "line 2: a quote"),
        ('n,size\n1,"6 inch\n2,ok\n', "line 2: a quote"),
        ('n,size\n1,"6 inch\n2,"ok"\n3,x\n', "line 2: a quote"),
        ('size,n\n"6 inch,1\nok,2\n', "line 2: a quote"),
        ("item,price\nnut\0,1\n", "line 2: this holds a NUL"),
        (f"item,price\nnut,{'1' * 200_000}\n", "line 2: a cell is over 131,072 characters"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_not_one_table_is_refused_with_its_line(source, text, message):
    assert message in refusal(source(text))


@pytest.mark.parametrize(
    "text",
    [
        "What,Cost\nitem,price\nnut,1.50\nbolt,2\n",
        "Name,Name,Home,Home\nfirst,last,town,land\nAnn,Lee,Ulm,DE\n",
        "item,day,mass\n,,kg\nnut,2030-01-02,0.5\nbolt,2030-01-03,\nrod,2030-01-04,-3\n",
    ],
)
def test_a_second_line_of_the_header_is_refused_unless_it_is_called_a_row(source, text):
    assert "line 2: this looks like a second line of the header" in refusal(source(text))
    assert ui.table_from(source(text), header=True)["rows"][0] == text.splitlines()[1].split(",")


@pytest.mark.parametrize(
    "rows",
    [
        "nut,N/A,\nbolt,2,3\nrod,4,5",
        "nut,free,1\nbolt,2,3\nrod,4,5",
        "nut,free,x\nbolt,2,y\nrod,ask,z",
        "nut,free,x\nbolt,2,y",
    ],
)
def test_a_first_row_with_words_or_gaps_is_a_row(source, rows):
    expected = [row.split(",") for row in rows.splitlines()]
    assert ui.table_from(source(f"item,price,note\n{rows}\n"))["rows"] == expected


@pytest.mark.parametrize("reader", [csv.reader, csv.DictReader])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("item;price\nnut;1,50\n", 'line 1: the separator looks like ";"'),
        ("item;price\nnut;1.50\n", 'line 1: the separator looks like ";"'),
        ("item;price, EUR\nnut;1,50\n", 'line 1: the separator looks like ";"'),
        ("item\tprice\nnut\t1\n", 'line 1: the separator looks like "\\t"'),
        ("sep=,\nitem,price\n", '"sep=" line'),
        ('\ufeff"item",price\n', "utf-8-sig"),
    ],
)
def test_a_reader_that_was_set_up_wrongly(reader, text, message):
    assert message in refusal(reader(lines(text)))


@pytest.mark.parametrize("reader", [csv.reader, csv.DictReader])
def test_a_reader_over_bytes_or_the_wrong_encoding(reader):
    assert "as text" in refusal(reader(io.BytesIO(b"a,b")))
    assert "encoding" in refusal(reader(io.TextIOWrapper(io.BytesIO(b"\xe9,b"), "utf-8")))


def test_a_reader_that_would_glue_lines_or_quote_a_cell():
    assert "line 2: a quote" in refusal(csv.reader('n,size\n1,"6 inch\n2,ok'.splitlines()))
    assert "line 2: " in refusal(csv.reader(['"a"', "nut"], quoting=csv.QUOTE_NONNUMERIC))


def test_two_possible_separators_are_not_guessed_between(file):
    text, expected = "item;price, EUR\nnut;1,50\n", [["item", "price, EUR"], ["nut", "1,50"]]
    assert '"," and ";" each split' in refusal(file(text))
    assert grid(file(text), separator=";") == grid(csv.reader(lines(text), delimiter=";")) == expected


def test_a_fault_is_reported_under_the_likeliest_separator(file):
    assert refusal(file("item;price\nnut;1,50\nnut;2,50;3\n")).startswith("line 3: this has 3 cells")
    assert refusal(file('item;price\nnut;"1,50\nnut;2\n')).startswith("line 2: a quote")


def test_another_encoding_must_be_named(file):
    path = file("item;price\nnut;1,50\nécrou;007\n", "cp1252")
    assert refusal(path).startswith("line 3: this is not UTF-8 text")
    assert grid(path, encoding="cp1252") == NUTS


@pytest.mark.parametrize(
    "options", [{"encoding": "hex"}, {"encoding": 5}, {"separator": ";;"}, {"separator": '"'}]
)
def test_a_wrong_option_is_refused(file, options):
    for data in (file("a,b"), [{"a": 1}]):
        with pytest.raises(hc.ValidationError) as caught:
            ui.table_from(data, **options)
        assert caught.value.code == "invalid_argument"


def test_a_file_past_the_limit_is_refused(file):
    with (path := file("")).open("wb") as opened:
        opened.truncate(64 * 2**20 + 1)
    with pytest.raises(hc.LimitError):
        ui.table_from(path)


def test_rows_that_were_read_into_a_list():
    text = "\ufeffa,b\r\n\r\n1,2\r\n"
    assert grid(list(csv.reader(lines(text))), header=True) == [["a", "b"], ["1", "2"]]
    assert grid(list(csv.DictReader(lines(text)))) == [["a", "b"], ["1", "2"]]
    with pytest.raises(hc.ValidationError, match="longer than its header"):
        ui.table_from(list(csv.DictReader(lines("item;price\nnut;1,50\n"))))


def test_names_that_the_caller_gives(file):
    assert grid(file("a,b\n1,2\n"), columns=["b", "a"]) == [["b", "a"], ["2", "1"]]
    expected = [["a", "b"], ["1", "2"]]
    assert grid(file("1,2\n"), header=False, columns=["a", "b"]) == expected
    assert grid(csv.reader(lines("\ufeff1,2\n")), header=False, columns=["a", "b"]) == expected
    assert grid(csv.DictReader(lines("\ufeff1,2\n"), ["a", "b"])) == expected
    with pytest.raises(hc.ValidationError, match=r"columns\[1\]"):
        ui.table_from(file("a,b\n"), columns=["a", "c"])


CELLS = st.text(',;\t"\n1a', max_size=4).map(lambda text: f"x{text}x")


@given(st.lists(st.lists(CELLS, min_size=2, max_size=2), max_size=3), st.sampled_from(",;\t"))
def test_what_a_csv_writer_wrote_is_read_back(tmp_path, rows, separator):
    with (tmp_path / "t").open("w", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([["a", "b"], *rows])
    assert grid(tmp_path / "t") == [["a", "b"], *rows]
