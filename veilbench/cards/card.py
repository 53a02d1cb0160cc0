"""A release's card."""

from collections.abc import Sequence
from dataclasses import dataclass

import yaml

from veilbench.cards.loading import CARD_FILE, loading_metadata
from veilbench.storage.layout import Config
from veilbench.storage.release import Release


@dataclass(frozen=True)
class CardContent:
    title: str


def card_files(
    release: Release, configs: Sequence[Config], content: CardContent, baselines: object
) -> dict[str, bytes]:
    header = yaml.safe_dump(loading_metadata(release, configs), sort_keys=False)
    return {CARD_FILE: f"---\n{header}---\n\n# {content.title}\n".encode()}
