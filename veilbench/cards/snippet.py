"""The card's loading snippet, which names the folder until `publish` puts the repository there."""

from veilbench.storage.manifest import Manifest


def loading_snippet(manifest: Manifest, repository: str | None = None) -> str:
    config = manifest.default_config
    if repository:
        note = "Without `revision`, you get what is on the main branch."
        arguments = f'"{repository}", "{config}", revision="v{manifest.data_version}"'
    else:
        note = "Run this beside the dataset's folder, or give the folder's path."
        arguments = f'"./{manifest.corpus}", "{config}"'
    return (
        "```python\n"
        "from datasets import load_dataset\n\n"
        f"# {note}\n"
        f"dataset = load_dataset({arguments})\n"
        f'print(dataset["{next(iter(manifest.configs[config]))}"][0])\n'
        "```"
    )


def verify_command(manifest: Manifest, repository: str | None = None) -> str:
    location = f"{repository}@v{manifest.data_version}" if repository else f"./{manifest.corpus}"
    return f"`veilbench verify {location}`"


def published_card(card: bytes, manifest: Manifest, repository: str) -> bytes:
    for part in (loading_snippet, verify_command):
        card = card.replace(part(manifest).encode(), part(manifest, repository).encode())
    return card
