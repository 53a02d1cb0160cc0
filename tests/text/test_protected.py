import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilbench.text.protected import blank_protected, protected_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT <user>: look <url>", ["<user>", "<url>"]),
        ("@bob_1, you fool .@ann RT@joe", ["@bob_1", "@ann", "@joe"]),
        ('see "https://example.com/a?b=c#d" fool', ["https://example.com/a?b=c#d"]),
        ("HTTP://EXAMPLE.COM/x😂fool", ["HTTP://EXAMPLE.COM/x"]),
        ("www.example.de, or example.org.", ["www.example.de,", "example.org"]),
        ("wow...example.com and short.ly/a1", ["example.com", "short.ly/a1"]),
        ("mail jo.e+x@mail.example.co.uk.", ["jo.e+x@mail.example.co.uk"]),
        ("바보@bob 바보http://example.com/x바보", ["@bob", "http://example.com/x"]),
        ("tr@sh b!@h meet @ noon", []),
        ("you fool.Really awww.so cute 3.5 <b>", []),
        ("", []),
    ],
)
def test_what_is_protected(text, expected):
    assert [text[start:end] for start, end in protected_spans(text)] == expected


PIECES = ["<user>", "<url>", "<", "@", ".", "com", "www", "http://", "/", "fool", " ", "😂", "-"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_blanking_covers_exactly_the_spans(text):
    expected = list(text)
    for start, end in protected_spans(text):
        expected[start:end] = " " * (end - start)
    assert blank_protected(text) == "".join(expected)
