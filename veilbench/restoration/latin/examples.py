"""Make examples to fit on: people's styles of disguise, and honest text that resembles them."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from math import exp
from pathlib import Path
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from veilbench.restoration.latin import signs
from veilbench.restoration.latin.fit import Example
from veilbench.restoration.latin.lexicon import Lexicon
from veilbench.text.edits import Edit

_WORD = re.compile(r"(?<![^\s\"(])(?:[^\W\d_]['’])?([^\W\d_]{2,})(?=[.,!?\")]*(?:\s|$))")
_LEET = dict(zip("aeiostlug", ["44@", "3", "11!", "0", "$5", "7+", "1|", "v", "9"], strict=True))
_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
_WIDE_LEET = {letter: leet.translate(_FULL_WIDTH) for letter, leet in _LEET.items()}
_DRAWN = {letter: drawing for drawing, letter in signs.DRAWN_LETTERS.items()}
_EMOJI = {letter: f"{emoji}\ufe0f" for emoji, letter in signs.EMOJI_LETTERS.items()}
_KEYCAPS = {letter: f"{_LEET[letter][0]}\ufe0f\u20e3" for letter in "aeiost"}
_ACCENTS = {"a": "àáâäå", "e": "èéêë", "i": "ìíîï", "o": "òóôöø", "u": "ùúûü"}
_LOOKALIKES = dict(zip("aceiopsxy", "асеіорѕху", strict=True))
_FLIPPED = str.maketrans("abcdefghijkmnpqrtuvwy", "ɐqɔpǝɟƃɥıɾʞɯudbɹʇnʌʍʎ")


class Disguiser:
    """The styles are written apart from the recipes, so that the fit sees more than those."""

    def __init__(self, lexicon: Lexicon, random: Random) -> None:
        self._lexicon, self._random = lexicon, random
        self._listed = sorted(word for word in lexicon.sensitive if lexicon.cost(word) < 16)
        self._endings = [*lexicon.settings.get("endings", "").split(), "er", "ie", "o", "z"]
        pick = random.choice
        # Each style with how often it is drawn. Ordinary words only get the first list.
        self._anywhere: list[tuple[float, Callable[[str], str]]] = [
            (14, lambda w: self._swap(w, _LEET, 0)),
            (6, lambda w: self._swap(w, _LEET, 0.7)),
            (8, lambda w: " ".join(w)),
            (4, lambda w: pick(".-_.-*/~,'👏").join(w)),
            (1, lambda w: " ".join(self._swap(w, _LEET, 0.3))),
            (5, lambda w: self._inside(w, lambda _: pick("****#"), vowel=True)),
            (3, lambda w: self._inside(w, lambda _: pick(["❤️", "🌟", "💩", "🔥"]), vowel=True)),
            (2, lambda w: self._swap(w, {k: [v] for k, v in pick([_EMOJI, _KEYCAPS]).items()}, 0)),
            (2, lambda w: self._inside(w, lambda c: pick(" .-") + c)),
            (2, lambda w: self._swap(w, _LOOKALIKES, 0.4)),
            (1, lambda w: self._inside(w, lambda c: pick("\u200b\u2060\U000e0041") + c)),
            (1, lambda w: self._swap(w, {k: [v] for k, v in _DRAWN.items()}, 0.1)),
            (1, lambda w: w.translate(_FULL_WIDTH)),
            (1.5, lambda w: self._swap(w, _WIDE_LEET, 0.2)),
            (
                1,
                lambda w: re.sub(
                    "[^aeiou](?=.)", lambda c: c[0] * random.randint(3, 5), w, count=1
                ),
            ),
            (1, lambda w: "".join(pick([c, c.upper()]) for c in w)),
            (0.5, lambda w: w.lower().translate(_FLIPPED)[::-1]),
        ]
        self._slips: list[tuple[float, Callable[[str], str]]] = [
            (10, self._transposed),
            (8, lambda w: self._inside(w, lambda _: "", vowel=random.random() < 0.8)),
        ]
        self._watched: list[tuple[float, Callable[[str], str]]] = [
            (4, lambda w: w[0] + pick("****#-_") * (len(w) - 2) + pick([w[-1], w[-1], "*"])),
            (3, lambda w: self._inside(w, lambda _: pick("^%&_-?@x"), vowel=True)),
            (2, lambda w: w[0] + re.sub("[aeiou]", "", w[1:])),
            (3, lambda w: self._inside(w + " ", lambda c: c * random.randint(2, 6))[:-1].strip()),
            (3, self._respelt),
            (2, lambda w: self._swap(self._respelt(w), _LEET, 0.2)),
            (2, lambda w: w[::-1].lower() if len(w) > 3 else w),
            (2, lambda w: pick(["x{}", "{}x", "xx{}xx", "{}1", "{}123", "{}zz", "z{}"]).format(w)),
            (2, lambda w: self._swap(w, _ACCENTS, 0.6)),
            (1, lambda w: w[: random.randint(1, 3)].ljust(len(w), "*")),
            (2, self._hyphenated),
            (3, lambda w: pick([k for k, v in lexicon.algospeak.items() if v == w] or [w])),
            (3, lambda w: self._inside(w, self._marked_up)),
        ]

    def example(self, text: str) -> Example | None:
        """`text` with one or two of its words disguised."""
        random, sensitive = self._random, self._lexicon.sensitive
        if random.random() < 0.3:  # real texts use the same few words, and are longer than chat
            parts = text.split()
            at = next(
                (n for n, w in enumerate(parts) if w in sensitive), random.randrange(len(parts))
            )
            parts[at] = random.choice([parts[at], random.choice(self._listed)])
            text = " ".join(parts[max(at - random.randrange(4), 0) : at + random.randint(1, 3)])
        words = list(_WORD.finditer(text))
        watched = [word for word in words if word[1].casefold() in sensitive]
        others = [
            w for w in words if len(w[1]) > 3 and 7 < self._lexicon.cost(w[1].casefold()) < 17
        ]
        pool = watched if watched and random.random() < 0.65 else others
        if not pool:
            return None
        word = random.choice(pool)
        (start, end), meant = word.span(1), word[1]
        if pool is watched and random.random() < 0.03:  # people coin insults that no list has
            meant += random.choice(["", *self._endings]) + random.choice(self._endings)
            return self._marked(text, start, end, self._swap(meant, _LEET, 0.1), meant)
        styles = self._anywhere + self._slips * bool(watched) + self._watched * (pool is watched)
        written = random.choices([s for _, s in styles], [share for share, _ in styles])[0](meant)
        frame, chance = "{}", random.random()
        if watched and chance < 0.13 and len(words) > 1:  # run on to a neighbour
            place = min(max(words.index(word) - random.randrange(2), 0), len(words) - 2)
            last = min(place + random.choice([1, 1, 1, 1, 2, 3]), len(words) - 1)
            start, end = words[place].start(1), words[last].end(1)
            meant, written = text[start:end], text[start:end].replace(" ", "")
            if chance < 0.025:
                written = " ".join(written) if chance < 0.015 else self._swap(written, _LEET, 0.1)
        elif pool is watched and chance > 0.99:
            meant, written = " ".join([meant] * 3), meant * 3
        elif pool is watched and chance > 0.96:
            frame = random.choice(["`{}`", "#{}", "{}.jpg", "*{}*", "({})", "{}!!"])
            written = self._swap(meant, _LEET, 0.5)
        return self._marked(text, start, end, written, meant, frame)

    def _marked(
        self, text: str, start: int, end: int, written: str, meant: str, frame: str = "{}"
    ) -> Example | None:
        if written == meant or self._lexicon.is_plain(written):
            return None
        first = start + frame.index("{")
        edit = Edit(first, first + len(written), meant, ())
        return Example(
            text[:start] + frame.format(written) + text[end:], (edit,), found=True, slang=True
        )

    def _swap(self, word: str, table: Mapping[str, Sequence[str]], rate: float) -> str:
        """Replace one letter that `table` lists, and each other one with the chance `rate`."""
        random = self._random
        places = [at for at, letter in enumerate(word.lower()) if letter in table]
        certain = random.choice(places) if places else -1
        return "".join(
            random.choice(table[letter.lower()])
            if at == certain or (at in places and random.random() < rate)
            else letter
            for at, letter in enumerate(word)
        )

    def _inside(self, word: str, change: Callable[[str], str], *, vowel: bool = False) -> str:
        inner = range(1, max(len(word) - 1, 2))
        vowels = [at for at in inner if word[at].lower().translate(signs.UNACCENTED) in "aeiou"]
        at = self._random.choice(vowels if vowel and vowels else inner)
        return word[:at] + change(word[at]) + word[at + 1 :]

    def _transposed(self, word: str) -> str:
        at = self._random.randrange(len(word) > 2 and self._random.random() < 0.95, len(word) - 1)
        return word[:at] + word[at + 1] + word[at] + word[at + 2 :]

    def _respelt(self, word: str) -> str:
        sounds = self._lexicon.sounds.items()
        fits = [(m, written) for written, meant in sounds for m in meant.split() if m in word]
        return word.replace(*self._random.choice(fits), 1) if fits else word

    def _hyphenated(self, word: str) -> str:
        at = min(
            range(1, len(word)), key=lambda n: sum(map(self._lexicon.cost, (word[:n], word[n:])))
        )
        return word[:at] + self._random.choice("-_.") + word[at:]

    def _marked_up(self, letter: str) -> str:
        frames = ["~~{}~~", "**{}**", "*{}*", "||{}||", "<b>{}</b>", "&c{}", "§4{}", "[i]{}[/i]"]
        return self._random.choice([*frames, f"&#{ord(letter)};"]).format(letter)


def ambiguous_examples(
    abusive_texts: Sequence[str], harmless: Sequence[str], lexicon: Lexicon, random: Random
) -> Iterator[Example]:
    """A three-character form where a curse stood, and the same form dropped into harmless text."""
    for text in abusive_texts:
        words = text.split()
        places = [at for at, word in enumerate(words) if word in lexicon.abusive and len(word) < 5]
        if not places:
            continue
        at = random.choice(places)
        meant = words[at]
        leet = "".join(_LEET[c][0].replace("$", "5") if c in _LEET else c for c in meant[1:])
        written = meant[0] + (re.sub("[aeiou]", "", meant[1:]) if len(meant) == 4 else leet)
        if len(written) != 3 or written == meant or lexicon.is_plain(written):
            continue
        before = "".join(f"{word} " for word in words[max(at - random.randint(1, 4), 0) : at])
        after = "".join(f" {word}" for word in words[at + 1 : at + random.randint(1, 4)])
        edit = Edit(len(before), len(before) + len(written), meant, ())
        yield Example(before + written + after, (edit,), found=True, slang=True)
        others = random.choice(harmless).split()[: random.randint(2, 7)]
        others.insert(random.randint(0, len(others)), written)
        yield Example(" ".join(others), weight=0.5)


def written_examples(path: Path, weight: float = 1.0) -> Iterator[Example]:
    """A file with a text on each line, and each disguise in it marked as ⟦written→meant⟧."""
    for line in path.read_text("utf-8").splitlines()[1:]:
        text, *marked = re.split("[⟦→⟧]", line)
        edits = []
        for written, meant, after in zip(marked[::3], marked[1::3], marked[2::3], strict=True):
            edits.append(Edit(len(text), len(text) + len(written), meant, ()))
            text += written + after
        yield Example(text, tuple(edits), weight)


def word_salad(lexicon: Lexicon, random: Random, count: int) -> Iterator[str]:
    """Words drawn by frequency, with rare ones favoured: honest text for any language."""
    words = [word for word in islice(lexicon.costs, 250_000) if word.isalpha()]
    flat = list(accumulate(exp(-0.8 * lexicon.costs[word]) for word in words))
    usual = list(accumulate(exp(-lexicon.costs[word]) for word in words))
    sensitive = sorted(lexicon.sensitive)
    for _ in range(count):
        drawn = random.choices(words, cum_weights=usual, k=6) + random.choices(
            words, cum_weights=flat, k=3
        )
        if lexicon.settings.get("compounds") and random.random() < 0.3:
            drawn.append("".join(random.choices(words[500:20_000], k=2)))
        drawn += random.sample(sensitive, random.randrange(2))
        random.shuffle(drawn)
        drawn = [word.title() if random.random() < 0.08 else word for word in drawn]
        yield " ".join(drawn)


def lookalike_tokens(lexicon: Lexicon, random: Random) -> Iterator[str]:
    """Names, codes, formulas and initials, without end. Many spell a word by accident."""
    pick, short = random.choice, sorted(word for word in lexicon.sensitive if len(word) < 6)
    rare = [word for word in lexicon.costs if lexicon.costs[word] > 14 and word.isalpha()]
    common = [word for word in islice(lexicon.costs, 3000) if word.isalpha()]

    def some(alphabet: str, least: int, most: int) -> str:
        return "".join(random.choices(alphabet, k=random.randint(least, most)))

    def name_like(word: str) -> str:
        at = random.randrange(1, len(word) + 1)
        return (word[:at] + pick(["", *ascii_lowercase]) + word[at + random.randrange(2) :]).title()

    def by_accident() -> str:
        """Random codes seldom spell a word, so these are drawn from those that do."""
        word = pick(pick([short, common]))[:4]
        alike = {"c": "kq", "k": "cq", "s": "z5", "a": "4x", "u": "vx", "i": "1y", **_LEET}
        at = random.randrange(len(word))
        other = pick([sign for sign in alike.get(word[at], "") if sign.isalnum()] or [""])
        return (word[:at] + other + word[at + 1 :])[: pick([3, 3, 3, 4])].upper()

    makers: list[Callable[[], str]] = [
        lambda: some(ascii_uppercase, 1, 3) + pick(["", "", "-"]) + some("01345578", 1, 3),
        lambda: some(ascii_lowercase, 1, 2) + some("01345578", 1, 3),
        lambda: some(digits, 1, 3) + some(pick([ascii_lowercase, ascii_uppercase]), 1, 2),
        lambda: some(
            pick([ascii_uppercase, ascii_lowercase, ascii_lowercase + ascii_uppercase]) + digits,
            5,
            12,
        ),
        lambda: "-".join(
            some(ascii_uppercase + digits * 2, 3, 5) for _ in range(random.randint(2, 4))
        ),
        lambda: (
            f"{pick('xyz')} = {pick('abcsfhdpt')}{pick('**+^&%')}{pick('xytnsdg')} + {pick(digits)}"
        ),
        lambda: f"{pick('abcsfhdpt')}{pick('^+&%')}{pick('xytnsdge')}",
        lambda: pick(" -").join(some("ABCDEFG", 3, 6)),
        lambda: pick([".", ". "]).join(some(ascii_uppercase, 2, 3)) + ".",
        lambda: f"{pick(common).title()} {pick(ascii_uppercase)} {pick(common)}",
        lambda: some(ascii_uppercase, 3, 4),
        lambda: " ".join(random.sample([by_accident(), some(ascii_uppercase + digits, 3, 4)], 2)),
        by_accident,
        lambda: pick(pick([short, common])) + pick(["..", "...", "--"]) + pick(common[:40]).title(),
        lambda: pick(rare).title(),
        lambda: f"{name_like(pick(short))}",
        lambda: (
            pick(common)
            + pick(["", "_", "-", "."])
            + pick([pick(common).title(), some(digits, 1, 4)])
        ),
        lambda: (
            pick(common) + pick(["❤️", "😂", "🔥", "!", "/", "...", "&", "+", "?"]) + pick(common)
        ),
    ]
    while True:
        yield pick(makers)()
