"""Pin a model name to exact weights, without importing torch."""

import hashlib
from pathlib import Path

from veilbench.errors import VeilbenchError


class ModelUnavailable(VeilbenchError):
    """A model could not be fetched or read."""

    def __init__(self, name: str, cause: object) -> None:
        lines = str(cause).strip().splitlines() or [type(cause).__name__]
        super().__init__(
            f"Cannot load the model {name!r}: {lines[0].rstrip('.')}. "
            "Give a Hugging Face Hub id, or a folder written by save_pretrained."
        )


def model_revision(name: str) -> str:
    """The Hub commit of `name`, or a hash of the files when it is a folder."""
    folder = Path(name)
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise ModelUnavailable(name, "the folder has no config.json")
        digest = hashlib.sha256()
        for path in sorted(filter(Path.is_file, folder.iterdir())):
            with path.open("rb") as file:
                digest.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:40]

    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import HFValidationError

    from veilbench.hub_http import httpx

    try:
        return Path(hf_hub_download(name, "config.json")).parent.name
    except HFValidationError as error:
        raise ModelUnavailable(name, "there is no such folder") from error
    except (OSError, httpx.HTTPError) as error:
        raise ModelUnavailable(name, "the Hub did not serve it") from error
