import pyarrow as pa

from veilbench.storage.content_hash import content_hash


def test_storage_details_do_not_matter():
    plain = pa.table({"text": ["a", None, "바보"], "rules": [[1], [], [2, 3]]})
    padded = pa.concat_tables([plain.slice(2), plain.slice(0, 1), plain.slice(1)]).slice(1)
    wide = plain.cast(pa.schema([("text", pa.large_string()), ("rules", pa.list_(pa.int8()))]))
    assert content_hash(plain) == content_hash(padded) == content_hash(wide)


def test_every_value_and_boundary_matters():
    columns = [
        {"a": ["ab", "c"]},
        {"b": ["ab", "c"]},
        {"a": ["a", "bc"]},
        {"a": ["c", "ab"]},
        {"a": ["abc", ""]},
        {"a": ["abc", None]},
        {"a": [None, "abc"]},
        {"a": [[1], [2]]},
        {"a": [[1, 2], []]},
        {"a": [[{"x": 1}], []]},
        {"a": [[{"y": 1}], []]},
    ]
    assert len({content_hash(pa.table(values)) for values in columns}) == len(columns)
