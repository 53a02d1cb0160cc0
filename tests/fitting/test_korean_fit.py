from itertools import product
from math import exp

import pytest

from veilbench.builders.korean_comments import read_comments
from veilbench.builders.kotox.pairs import load_pairs, source_name
from veilbench.fitting.korean import fit_statistics
from veilbench.fitting.korean_alignment import align_words, differences, stems
from veilbench.fitting.korean_data import Example, TrainingText, read_training_text
from veilbench.fitting.korean_generator import generated_examples
from veilbench.restoration.korean.language_model import LanguageModel
from veilbench.restoration.korean.sentence import SentenceRestorer
from veilbench.restoration.korean.statistics import load_statistics, save_statistics

SENTENCES = [
    " ".join(words)
    for words in product(
        ["나는", "친구가", "그 사람은", "동생이"],
        ["오늘도", "정말", "집에서", "어제부터"],
        ["바보 같은 소리를", "재미없는 이야기를", "멍청한 생각을"],
        ["하고 있어", "했는데", "많이 한다"],
    )
]
TRAINING_FILES = [
    "kotox/easy_train.csv",
    "kotox/normal_train.csv",
    "kotox/hard_train.csv",
    "beep/train.tsv",
    "beep/unlabeled_comments_5.txt",
]


@pytest.fixture(scope="module")
def training():
    novel = [Example(text, text.replace("소리", "소☂"), frozenset({9})) for text in SENTENCES]
    return TrainingText(generated_examples(SENTENCES) + novel, SENTENCES)


@pytest.fixture(scope="module")
def fitted(training):
    return fit_statistics(training)


def test_a_fit_learns_a_glyph_that_no_table_lists(fitted, tmp_path):
    save_statistics(fitted, tmp_path)
    restorer = SentenceRestorer(load_statistics(tmp_path))
    assert restorer.restore("냐는 바보 같은 소☂를 햐꼬 있어") == "나는 바보 같은 소리를 하고 있어"


def test_two_fits_give_the_same_bytes(training, fitted, tmp_path):
    save_statistics(fitted, tmp_path / "one")
    save_statistics(fit_statistics(training), tmp_path / "two")
    one, two = ([f.read_bytes() for f in sorted((tmp_path / n).iterdir())] for n in ("one", "two"))
    assert len(one) == 2
    assert one == two


@pytest.mark.parametrize("context", ["", "바보 같", "정말 ", "뷁뷁"])
def test_the_shipped_probabilities_add_up(context):
    model = LanguageModel(load_statistics().trie)
    _, state = model.read(model.start, model.encode(context)[0])
    total = sum(exp(-model.read(state, symbol)[0]) for symbol in model.alphabet)
    assert total == pytest.approx(1, abs=0.08)  # Costs are rounded to an eighth of a nat.


def test_words_and_their_parts_are_lined_up():
    meant, seen = ["내", "친구가", "정말", "바보야"], ["프렌드가", "쩡말", "아임", "바보야"]
    assert align_words(meant[1:], seen) == [
        ("친구가", "프렌드가"),
        ("정말", "쩡말"),
        ("바보야", "바보야"),
    ]
    assert stems("친구가", "프렌드까") == ("친구", "프렌드")
    assert list(differences("하지마", "下찌㉲")) == [("하", "下"), ("마", "㉲")]


def test_the_shipped_statistics_need_only_the_training_files(real_sources, tmp_path):
    for name in TRAINING_FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(real_sources / name)
    assert read_training_text(tmp_path).digest() == load_statistics().training_digest


def test_no_held_out_sentence_is_among_the_training_text(real_sources):
    training = read_training_text(real_sources)
    comments = read_comments(real_sources)
    held_out = {*comments.tuning, *comments.test}
    for split in "validation", "test":
        name = source_name("easy", split)
        for pair in load_pairs({name: real_sources / name}, "easy", split):
            held_out |= {pair.neutral, pair.toxic}
    assert len(held_out) > 2700
    assert len(held_out.intersection(training.sentences + training.comments)) == 0


def test_the_shipped_tables_hold_no_sentence():
    phrases = load_statistics().channel.phrases
    strings = [*phrases, *(meant for found in phrases.values() for meant, _, _ in found)]
    assert len(strings) > 1000
    assert not [string for string in strings if " " in string]
