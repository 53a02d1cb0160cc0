from veilbench.builders.oth_homoglyph.spellings import SPELLINGS_SOURCE, is_unseen, load_spellings
from veilbench.fitting.homoglyphs import seen_spellings
from veilbench.restoration.homoglyph.examples import honest
from veilbench.restoration.homoglyph.fit_tables import fit_tables
from veilbench.restoration.homoglyph.fit_weights import fit_weights
from veilbench.restoration.homoglyph.lookalikes import FOLDER
from veilbench.restoration.homoglyph.words import WordReader, load_tables


def test_the_spellings_of_an_unseen_key_teach_nothing():
    words = ["fool", "cool", "tool", "pool", "wool", "look", "book", "cook"]
    seen, unseen = (next(w for w in words if is_unseen(w) == held) for held in (False, True))
    spellings = {seen: [seen.replace("o", "ღ")], unseen: [unseen.replace("o", "ჶ")]}
    tables = fit_tables(seen_spellings(spellings), [])
    assert tables["letters"]["ღ"].split()[1] == "o"
    assert "ჶ" not in repr(tables)


def test_the_shipped_letters_come_from_the_seen_keys_alone(real_sources):
    tables = fit_tables(seen_spellings(load_spellings(real_sources / SPELLINGS_SOURCE)), [])
    shipped = load_tables(FOLDER)
    assert tables["idioms"] == shipped["idioms"]
    # A newer Python knows more characters, but reads the known ones alike.
    assert shipped["letters"].items() <= tables["letters"].items()


def test_the_weights_follow_the_examples():
    examples = [[("сreeр", "creep")], [("fоol", "tool")], honest("naïve")] * 20
    weights = fit_weights(WordReader(load_tables(FOLDER)), examples)
    alone = {kind: float(weights[kind].split()[0]) for kind in ("mixed scripts", "accents")}
    assert alone["mixed scripts"] > 0 > alone["accents"]
