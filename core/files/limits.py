from ..translator import TextError, _lt

MEGABYTE = 2**20
MAX_FILE_BYTES = 20 * MEGABYTE
MAX_UNPACKED_BYTES = 100 * MEGABYTE
MAX_MEMORY = 500 * MEGABYTE
MAX_PAGES = 1000
MAX_SCANNED_PAGES = 20
MAX_PAGE_LENGTH = 20_000  # characters
MAX_SHEET_ROWS = 50_000
MAX_SHEET_COLUMNS = 100
MAX_FILES_A_MESSAGE = 5
READING_SECONDS = 30


class FileError(TextError):
    """Why a file cannot be read, for a person or a model."""


def check_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    if size > limit:
        raise FileError(_lt("The file is too large: the limit is %(limit)s MB.", limit=limit // MEGABYTE))
