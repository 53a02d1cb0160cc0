"""What every call of `from_pretrained` needs: a pinned revision, quiet, and one kind of error."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import transformers

from veilbench.models.memory import is_out_of_memory
from veilbench.models.revision import ModelUnavailable


@contextmanager
def loading(
    name: str, revision: str | None, trust_remote_code: bool = False
) -> Iterator[dict[str, Any]]:
    """Yield the keyword arguments for `from_pretrained`."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    pinned = None if Path(name).is_dir() else revision
    try:
        yield {"revision": pinned, "trust_remote_code": trust_remote_code}
    # Each file format raises its own type of error.
    except Exception as error:
        if is_out_of_memory(error):
            raise
        raise ModelUnavailable(name, error) from error
