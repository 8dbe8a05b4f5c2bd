import csv
import gzip
import io
import json
import unicodedata

import pytest

from gensim_hanja.tasks.datasets import read_bodies, read_labelled, read_texts, read_titled
from gensim_hanja.text.table_writing import write_table

TEXTS = ["재밌다, 정말; 최고", '"명작"이라 부른다', "첫 줄\n둘째\t줄", "", "별로", "그냥 그래"]
LABELS = [1, 1, 0, 0, 0, 1]
ROWS = list(zip(TEXTS, LABELS, strict=True))


def delimited(rows, delimiter=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n", **options).writerows(rows)
    return stream.getvalue()


CLEAN = delimited([("text", "label"), *ROWS])
RECORDS = [{"Label": label, "id": 7, "text": text or None} for text, label in ROWS]
FORMS = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "no last newline": CLEAN.rstrip(),
    "NFD": unicodedata.normalize("NFD", CLEAN.replace("text,label", "리뷰,감성")),
    "semicolons": delimited([("text", "label"), *ROWS], ";"),
    "tabs": delimited([("text", "label"), *ROWS], "\t"),
    "all quoted": delimited([("text", "label"), *ROWS], quoting=csv.QUOTE_ALL),
    "separator hint": "sep=^\n" + delimited([("text", "label"), *ROWS], "^"),
    "title above": "영화 리뷰 모음,\n,\n" + CLEAN,
    "empty rows": CLEAN.replace("별로", ",\n\n별로") + ",\n",
    "other columns": delimited([("", " Label ", "TEXT", ""), *((9, y, x, "") for x, y in ROWS)]),
    "no header": delimited(ROWS),
    "no header, label first": delimited([row[::-1] for row in ROWS], ";"),
    "joined": delimited([("text", "label"), *ROWS[:2], ("\ufefftext", "label"), *ROWS[2:]]),
    "floats": delimited([("text", "label"), *((x, float(y)) for x, y in ROWS)]),
    "numbers spelt otherwise": CLEAN.replace("별로,0", "별로,0E+00").replace("그래,1", "그래,１"),
    "JSON Lines": "\n\n".join(map(json.dumps, RECORDS)),
    "JSON array": json.dumps(RECORDS, indent=1),
}


@pytest.fixture
def file(tmp_path):
    def write(content, name="data.csv", encoding="utf-8"):
        data = content.encode(encoding)
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith("gz") else data)
        return tmp_path / name

    return write


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_examples(form, file):
    assert read_labelled(file(FORMS[form], "data.csv.gz")) == (TEXTS, LABELS)
    if "no header" not in form:
        assert read_texts(file(FORMS[form])) == TEXTS


@pytest.mark.parametrize(("form", "encoding"), [("tabs", "utf-16"), ("clean", "cp949")])
def test_excels_encodings(form, encoding, file):
    path = file(FORMS[form], "data.txt", encoding)
    assert read_labelled(path, encoding=encoding) == (TEXTS, LABELS)
    assert read_texts(path, encoding=encoding) == TEXTS
    with pytest.raises(ValueError, match=r"data\.txt, line \d.*--encoding"):
        read_labelled(path)


def test_stray_quotes_in_tsv_join_no_rows(file):
    path = file('text\tlabel\n"열고\t좋음\n가운데\t나쁨\n닫는다"\t좋음\n"""인용"""\t01\n"꼭" 봐\t1')
    assert read_labelled(path) == (
        ['"열고', "가운데", '닫는다"', '"인용"', '"꼭" 봐'],
        ["좋음", "나쁨", "좋음", "01", "1"],
    )
    with pytest.raises(ValueError, match="line 3: this is either a row or"):
        read_labelled(file('text\tlabel\n"열고\t좋음\n닫는다"\t좋음'))


def test_columns_by_name_or_number(file):
    path = file("한줄평,별,메모\n좋다,5,가\n싫다,1,나\n")
    assert read_labelled(path, "한줄평", "별") == (["좋다", "싫다"], [5, 1])
    assert read_labelled(file("2,좋다,3\n3,싫다,1\n"), "2", "3") == (["좋다", "싫다"], [3, 1])
    assert read_labelled(file(CLEAN), "1", "2") == (TEXTS, LABELS)
    with pytest.raises(ValueError, match="line 1: this looks like a header"):
        read_labelled(file(delimited([("한줄평", "별"), *ROWS * 3])), "1", "2")
    assert read_labelled(file('{"text": "가", "label": true}'))[1][0] is True


def test_bodies_and_titles(file):
    body, title = "긴 본문. " * 40_000 + "끝", "짧은 제목"
    for rows in ([("제목", "본문"), (title, body)], [(title, body)], [(body, title)]):
        assert read_titled(file(delimited(rows))) == ([body], [title])
    assert read_bodies(file(delimited([("title", "body"), (title, body)]))) == [body]


@pytest.mark.parametrize("lines", [["좋다, 정말", "", '"별로', "내용"], ["리뷰", "가"], []])
def test_plain_text_is_a_text_a_line(lines, file):
    assert read_texts(file("".join(f"{line}\n" for line in lines), "new.txt")) == lines


def test_a_single_column(file):
    assert read_texts(file('text\n"가, 나"\n다; 라\n')) == ["가, 나", "다; 라"]
    assert read_texts(file("text\n가, 나\n다\n", "new.tsv")) == ["가, 나", "다"]
    assert read_texts(file('"가, 나"\n다; 라\n'), "1") == ["가, 나", "다; 라"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("text,label\n", "no examples"),
        ("text,label\n가,1\n나,\n", "line 3: the label is missing"),
        ("text,label\n가,#N/A\n나,1\n", "line 2: the label is missing"),
        ('text,label\n"가\n나",1\n다\n', "line 4: column 2 is missing"),
        ("text,label\n가,1\n나,0\nTotal,1\n", "line 4: this looks like a row of totals"),
        ('id,text,label\n1,가,1\n합계,,"1,200"\n', "line 3: this looks like a row of totals"),
        ("text,label\n가,1\n나,1점\n다,1\n", "line 3: the label '1점' is unlike the rest"),
        ("text,label\n,(분류)\n가,좋음\n나,좋음\n", "line 2: the label .* is unlike the rest"),
        ("text,label\n가, 나,1\n", "line 2: more cells"),
        ('text,label\n가,1\n"나,0\n다,1\n', "line 3: a quotation mark"),
        ("text,label,text\n가,1,나\n", "two columns are named 'text'"),
        ("한줄평,별\n가,1\n나,1\n다,1\n라,1\n", r"\['한줄평', '별'\].*--text-column"),
        ("1,가,0\n2,나,1\n", "--label-column"),
        ('{"text": "가", "label": 1}\n{"text": "나"}\n', "'label'; line 2 has the keys"),
        ('{"text": "가", "label": 1}\n\n{"text": \n', "line 3: not valid JSON"),
        ('{"text": "가", "label": [1]}', "line 1: expected a single label"),
        ('{"text": {}, "label": 1}', "line 1: expected a string"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(content, message, file):
    with pytest.raises(ValueError, match=rf"data\.csv.*{message}"):
        read_labelled(file(content))


def test_what_is_not_plain_text_is_not_read_as_it(file):
    with pytest.raises(ValueError, match="--text-column"):
        read_texts(file("1\t좋다\n2\t싫다\n", "new.txt"))
    with pytest.raises(ValueError, match="save it as 'CSV UTF-8'"):
        read_texts(file("PK", "new.xlsx"))


@pytest.mark.parametrize(("kind", "delimiter"), [("csv", ","), ("tsv", "\t")])
def test_written_text_is_no_formula(kind, delimiter):
    stream = io.StringIO()
    rows = [("=1+1", -1), (" @a", "+좋음"), ("-_-", None), ('가,"나"\n=2', 0.5)]
    write_table(stream, kind, ["text", "label"], rows)
    content = io.StringIO(stream.getvalue().removeprefix("\ufeff"))
    assert list(csv.reader(content, delimiter=delimiter)) == [
        ["text", "label"], ["'=1+1", "-1"], ["' @a", "'+좋음"], ["'-_-", ""],
        ['가,"나"\n=2', "0.5"],
    ]  # fmt: skip
