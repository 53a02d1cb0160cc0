from veilbench.obfuscation.english.derive_confusables import TABLE, derive_table


def test_the_shipped_table_is_what_unicodes_data_gives():
    assert TABLE.read_text("utf-8") == derive_table()
