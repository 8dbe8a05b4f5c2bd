"""From Hanja to Hangul. The expected spellings follow 한글 맞춤법, articles 10 to 12 and 52."""

import unicodedata

import pytest

from gensim_hanja.hanja._spelling import initial_sound

SPELLINGS = {
    "the start of a word": "女:여 麗川:여천 里面:이면 年度:연도 來日:내일 老人:노인 紐帶:유대 "
    "(良心):(양심) 男·女:남·여",
    "inside a word": "男女:남녀 隱匿:은닉 改良:개량 雙龍:쌍룡 新年度:신년도 高冷地:고랭지",
    "inside a compound": "新女性:신여성 空念佛:공염불 男尊女卑:남존여비 重勞動:중노동 "
    "海外旅行:해외여행 會計年度:회계연도 國際聯合:국제연합 勞動力不足:노동력부족",
    "렬 and 률": "羅列:나열 比率:비율 百分率:백분율 失敗率:실패율 合格率:합격률 熱烈:열렬 "
    "클릭率:클릭률 조회率:조회율 전환率:전환율",
    "several sounds": "砂糖:사탕 糖分:당분 音樂:음악 樂園:낙원 復活:부활 回復:회복 遊說:유세 "
    "相殺:상쇄 敗北:패배 憎惡:증오 不足:부족 不可能:불가능 十月:시월 六月:유월 許諾:허락 困難:곤란",
    "names": "金大中:김대중 金哲洙:김철수 金剛山:금강산 金浦:김포 李舜臣:이순신 朴龍洙:박용수 "
    "沈相奵:심상정 金氏:김씨 金屬:금속 金錢:금전",
    "numbers": "壹百參拾萬:일백삼십만 三十六:삼십육 參加:참가 拾得:습득",
    "after Hangul or digits": "노동力:노동력 생산量:생산량 구름量:구름양 한국旅行:한국여행 "
    "1男2女:1남2녀 3連勝:3연승 1990年度:1990년도 100里:100리 그女는:그녀는",
    "other forms": "学校:학교 发展:발전 県:현 駅:역 \uf90a屬:금속 \uf9e1舜臣:이순신 男\uf981:남녀",
}
PHRASES = {
    "金 여사": "김 여사",
    "\uf90a 여사": "김 여사",
    "盧 대통령": "노 대통령",
    "金 前 大統領은": "김 전 대통령은",
    "金 국방위원장이": "김 국방위원장이",
    "故金 씨": "고김 씨",
    "文·金 회담, 金·朴의 金·銀": "문·김 회담, 김·박의 금·은",
    "金 3개": "금 3개",
    "金 모으기 운동": "금 모으기 운동",
    "金을 캐다": "금을 캐다",
    "年度 新年度": "연도 신년도",
    "年 3回, 몇 年, 三十 年, 1990 年代": "연 3회, 몇 년, 삼십 년, 1990 년대",
    "하지만 年 2회": "하지만 연 2회",
    "제3 年金": "제3 연금",
    "그럴 理가 없다": "그럴 리가 없다",
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_words(reader, kind):
    expected = dict(pair.split(":") for pair in SPELLINGS[kind].split())
    assert {hanja: reader.hangul(hanja) for hanja in expected} == expected


@pytest.mark.parametrize(("mixed", "hangul"), PHRASES.items())
def test_sounds_that_depend_on_other_words(reader, mixed, hangul):
    assert reader.spell(mixed) == hangul


def test_a_compatibility_ideograph_settles_a_sound_that_no_word_does(reader):
    assert [reader.spell(form) for form in "\uf914\uf9bf"] == ["낙", "요"]


def test_a_character_without_a_sound_stays(reader):
    assert (reader.spell("𠀀 學校"), reader.hangul("𠀀 學校")) == ("𠀀 학교", None)


def test_the_initial_sound_rule_on_every_syllable():
    for code in range(0xAC00, 0xD7A4):
        initial, vowel, *final = unicodedata.normalize("NFD", chr(code))
        if initial in "ᄂᄅ":
            glides = unicodedata.name(vowel).split()[-1] in (
                "YA",
                "YAE",
                "YEO",
                "YE",
                "YO",
                "YU",
                "I",
            )
            initial = "ᄋ" if glides else "ᄂ"
        expected = unicodedata.normalize("NFC", "".join([initial, vowel, *final]))
        assert chr(initial_sound(code)) == expected
