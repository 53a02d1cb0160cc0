from veilbench.cards.card import CardContent
from veilbench.storage.release import Release


def card_content(release: Release) -> CardContent:
    return CardContent(title="kotox")
