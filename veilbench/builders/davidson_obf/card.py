from veilbench.cards.content import CardContent
from veilbench.storage.release import Release


def card_content(release: Release) -> CardContent:
    return CardContent(title="davidson_obf")
