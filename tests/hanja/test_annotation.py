"""The options of `annotate`."""

import json
import tracemalloc
import unicodedata
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from gensim_hanja.cli import commands
from gensim_hanja.hanja.annotation import STYLES

TEXT = '진짜 <b>도서관</b> & "사기"를 쳤다\n\n도서관(圖書館)에서 사기를 쳤다'


def test_replacement(tagger):
    expected = '眞짜 <b>圖書館</b> & "詐欺"를 쳤다\n\n도서관(圖書館)에서 詐欺를 쳤다'
    assert tagger.annotate(TEXT, style="replace") == expected


def test_ruby_keeps_the_text_as_text(tagger):
    page = ElementTree.fromstring(f"<p>{tagger.annotate(TEXT, style='ruby')}</p>")
    assert {element.tag for element in page.iter()} == {"p", "ruby", "rt"}
    assert [ruby[0].text for ruby in page] == ["眞", "圖書館", "詐欺", "詐欺"]
    assert (page.text or "") + "".join(ruby.text + ruby.tail for ruby in page) == TEXT


@pytest.mark.parametrize("text", [TEXT, TEXT + "\n", '"\\\t\u2028학교', "학교에 갔다. " * 20_000])
def test_json_has_an_object_for_each_line(tagger, text):
    rows = tagger.annotate(text, style="json").removesuffix("\n").split("\n")
    assert list(map(json.loads, rows)) == [
        {"text": line, "spans": list(map(list, tagger.tag(line)))}
        for line in text.removesuffix("\n").split("\n")
    ]


def test_first_occurrences_are_counted_by_sense_and_across_lines(tagger):
    text = "사기를 쳤다\n또 사기를 쳤다\n군인들의 사기가 높다\n학교(學校)와 학교"
    expected = (
        "사기(詐欺)를 쳤다\n또 사기를 쳤다\n군인(軍人)들의 사기(士氣)가 높다\n학교(學校)와 학교"
    )
    assert tagger.annotate(text, first_only=True) == expected
    assert tagger.annotate(expected, first_only=True) == expected
    decomposed = unicodedata.normalize("NFD", "도서관")
    assert (
        tagger.annotate(f"도서관 {decomposed}", first_only=True) == f"도서관(圖書館) {decomposed}"
    )


def test_only_ambiguous_words(tagger):
    found = tagger.annotate("도서관에서 대통령이 사기를 쳤다", ambiguous_only=True)
    assert found == "도서관에서 대통령이 사기(詐欺)를 쳤다"


def test_everyday_words_can_stay_bare(tagger):
    text = "진짜 정말 역시 친구에 대해 별로 미안하지 않은 채 헌법을 개정했다"
    expected = text.replace("헌법", "헌법(憲法)").replace("개정", "개정(改正)")
    assert tagger.annotate(text, skip_everyday=True) == expected
    assert tagger.annotate("진짜") == "진(眞)짜"


def test_an_unknown_style_is_refused(tagger):
    with pytest.raises(ValueError, match="choose from brackets, replace, ruby, json"):
        tagger.annotate("", style="html")


@pytest.mark.parametrize("style", STYLES)
def test_the_command_gives_what_python_does(tagger, style):
    arguments = ["annotate", "--style", style, "--first-only", "--skip-everyday"]
    expected = tagger.annotate(TEXT, style=style, first_only=True, skip_everyday=True)
    assert CliRunner().invoke(commands, arguments, TEXT).output == expected + "\n"


def test_an_endless_line_takes_bounded_memory(tagger):
    def peak(n_pieces):
        tracemalloc.start()
        try:
            pieces = ("도서관에 갔다가 돌아오는 길이었다. " * 500 for _ in range(n_pieces))
            assert sum(map(len, tagger.annotate_pieces(pieces, first_only=True)))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(30) < 1.5 * peak(3)
