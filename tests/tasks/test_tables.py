import csv
import gzip
import io
import json
import re
import unicodedata

import pytest

from gensim_hanja.tasks.datasets import read_bodies, read_labelled, read_texts, read_titled
from gensim_hanja.text.columns import read_text_table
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
        assert list(filter(None, read_texts(file(FORMS[form])))) == list(filter(None, TEXTS))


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
    assert read_texts(file('text\tlabel\n"열고\t좋음\n닫는다"\t좋음')) == ['"열고', '닫는다"']


def test_columns_by_name_or_number(file):
    path = file("한줄평,별,메모\n좋다,5,가\n싫다,1,나\n")
    assert read_labelled(path, "한줄평", "별") == (["좋다", "싫다"], [5, 1])
    assert read_labelled(file("2,좋다,3\n3,싫다,1\n"), "2", "3") == (["좋다", "싫다"], [3, 1])
    assert read_labelled(file(CLEAN), "1", "2") == (TEXTS, LABELS)
    assert read_labelled(file(delimited([("한줄평", "별"), *ROWS])), "1", "2") == (TEXTS, LABELS)
    with pytest.raises(ValueError, match="line 1: this looks like a header"):
        read_labelled(file("한줄평,느낌\n" + "가,좋음\n나,나쁨\n" * 9), "1", "2")
    assert read_labelled(file('{"text": "가", "label": true}'))[1][0] is True


def test_bodies_and_titles(file):
    body, title = "긴 본문. " * 40_000 + "끝", "짧은 제목"
    for rows in ([("제목", "본문"), (title, body)], [(title, body)], [(body, title)]):
        assert read_titled(file(delimited(rows))) == ([body], [title])
    assert read_bodies(file(delimited([("title", "body"), (title, body)]))) == [body]


@pytest.mark.parametrize(
    "lines",
    [
        ["좋다, 정말", "", '"별로', "내용"],
        ["리뷰", "가"],
        [],
        ["내용, 연출 다 좋다"],
        ["내용, 연출 다 좋다", "배우, 음악 다 별로"],
        ["내용,연출 다 좋다", "배우,음악 다 별로"],
        ["웃다울었어요,또보고싶네요", "연기는 좋고,결말은 별로"],
        ["내용,연출", "연기는 좋고, 결말은 별로"],
        ["내용,연출", "정말 좋다", "또 볼래"],
        ["내용,연출,연기", "좋다,정말"],
        ["후기; 최고", "리뷰|별로"],
        ["내용\t연출 좋다", "또 볼래"],
        ["좋다\t정말"],
        ["{웃음} 좋다", "[", '["명작"]'],
        ['{"명작"} 이라더니'],
        ["가격 1,000", "배송비 2,500", "합계 3,500"],
    ],
)
def test_plain_text_is_a_text_a_line(lines, file):
    assert read_texts(file("".join(f"{line}\n" for line in lines), "new.txt")) == lines


@pytest.mark.parametrize(
    "content",
    [
        "id,후기\n1,좋다\n2,싫다 정말\n",
        "번호,한줄평\n1,좋다\n2,싫다 정말\n",
        "text,label\n좋다,1\n싫다 정말\n",
        "상품\t후기\n아주 긴 상품 이름 하나\t좋다\n아주 긴 상품 이름 둘\t싫다 정말\n",
        '{"review": 5, "말": "좋다"}\n{"review": 1, "말": "싫다 정말"}',
    ],
)
def test_a_table_is_known_without_its_suffix(content, file):
    assert read_texts(file(content, "new.txt")) == ["좋다", "싫다 정말"]


def test_every_row_is_kept_with_its_other_cells(file):
    table = read_text_table(file("id,후기,별\n007,좋다,-1\n\n,,\n4,,5\n5,싫다\n"))
    assert table.texts == ["좋다", "", "", "", "싫다"]
    assert table.names == ["id", "후기", "별"]
    assert table.rows == [
        ["007", "좋다", "-1"],
        [""] * 3,
        [""] * 3,
        ["4", "", "5"],
        ["5", "싫다", ""],
    ]
    assert read_texts(file('text\n가\n\n""\n나\n')) == ["가", "", "", "나"]


def test_a_first_row_that_may_be_a_header_is_asked_about(file):
    path = file("한줄평\n정말 좋다\n별로\n")
    with pytest.raises(ValueError, match="may or may not start with a header"):
        read_texts(path)
    assert read_texts(path, "한줄평") == ["정말 좋다", "별로"]


@pytest.mark.parametrize("missing", ["NA", "N/A", "<NA>", "NaN", "None", "NULL", "\\N", "#VALUE!"])
def test_no_value_is_no_label(missing, file):
    path = file("text,label\n" + f"가,좋음\n나,{missing}\n" * 2)
    with pytest.raises(ValueError, match=rf"line 3: .*{re.escape(repr(missing))}"):
        read_labelled(path)


@pytest.mark.parametrize(
    ("written", "labels"),
    [
        ("5 5.0 +5 1", [5, 5, 5, 1]),
        ("5 5.0 4.5 4.50", ["5", "5", "4.5", "4.5"]),
        ("5.0 5 none none", ["5.0", "5.0", "none", "none"]),
    ],
)
def test_equal_numbers_are_one_label(written, labels, file):
    rows = "".join(f"글 {at},{label}\n" for at, label in enumerate(written.split()))
    assert read_labelled(file("text,label\n" + rows))[1] == labels


def test_reading_leaves_the_csv_field_limit_alone(file):
    limit = csv.field_size_limit()
    assert read_texts(file(f'id,text\n1,"{"가" * 200_000}"\n')) == ["가" * 200_000]
    assert csv.field_size_limit() == limit == 131_072


def test_a_single_column(file):
    assert read_texts(file('text\n"가, 나"\n다; 라\n')) == ["가, 나", "다; 라"]
    assert read_texts(file("text\n가, 나\n다\n", "new.tsv")) == ["가, 나", "다"]
    assert read_texts(file('"가, 나"\n다; 라\n'), "1") == ["가, 나", "다; 라"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no examples"),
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
        ("한줄평,별\n가,1\n나,1\n다,1\n라,1\n", r"--text-column.*\['한줄평', '별'\]"),
        ("1,가,0\n2,나,1\n", "--label-column"),
        ('{"text": "가", "label": 1}\n{"text": "나"}\n', "line 2: the label is missing"),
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
        read_texts(file("어디 가요\t학교 가요\n뭐 해요\t책을 봐요\n", "new.txt"))
    assert read_texts(file("1\t좋다\n2\t싫다\n", "new.txt")) == ["좋다", "싫다"]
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


def test_written_columns_keep_their_numbers_and_their_names():
    stream = io.StringIO()
    write_table(stream, "jsonl", ["label", "label"], [(1, 2)])
    write_table(stream, "tsv", ["=a"], [["-1.5"]])
    assert stream.getvalue() == '{"label": 1, "label_2": 2}\n"\'=a"\n"-1.5"\n'
