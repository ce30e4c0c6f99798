"""The stated limits on input. What is past one is skipped, and named."""

from wordtide.errors import UserError

DOCUMENT_BYTES = 512 << 20  # reading one takes about five times its size in memory
MARKUP_BYTES = 128 << 20  # a parsed tree takes about ten times its file's size
DOCUMENT_TOKENS = 5_000_000  # with a lemma and a tag each
EXPANSION = 200  # times an archive's own size
FREE_EXPANSION_BYTES = 256 << 20  # what any archive may hold, however small it is
ARCHIVE_DEPTH = 3  # a download of zips of zips has two


def check_size(size: int, limit: int = DOCUMENT_BYTES) -> None:
    """Raises a UserError if so many bytes are over the limit."""
    if size > limit:
        raise UserError(f"too large: the limit for one document of this kind is {limit >> 20} MiB")


class Allowance:
    """How many more bytes one archive may expand to."""

    def __init__(self, size: int) -> None:
        self._left = max(FREE_EXPANSION_BYTES, EXPANSION * size)

    def spend(self, size: int) -> None:
        """Takes off so many bytes, and raises a UserError once there are none left."""
        self._left -= size
        if self._left < 0:
            raise UserError(
                f"expands too far: the limit is {EXPANSION} times an archive's size, or "
                f"{FREE_EXPANSION_BYTES >> 20} MiB if that is more. If you trust it, unpack it first"
            )
