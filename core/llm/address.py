from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from .types import OPENAI_URL, Api


@dataclass(frozen=True)
class Address:
    """An endpoint as people paste it. Azure's portal gives it with a query and the API's own path."""

    base: str
    host: str
    query: dict[str, str]
    api: Api  # the one to try first

    @classmethod
    def of(cls, url: str) -> "Address":
        parts = urlsplit(url or OPENAI_URL)
        host, path = parts.hostname or "", parts.path.rstrip("/")
        is_openai = f".{host}".endswith(".api.openai.com")
        api = Api.RESPONSES if is_openai or path.endswith(Api.RESPONSES.path) else Api.CHAT
        for known in Api:
            path = path.removesuffix(known.path)
        return cls(f"{parts.scheme}://{parts.netloc}{path}", host, dict(parse_qsl(parts.query)), api)

    @property
    def is_azure(self) -> bool:
        return "api-version" in self.query or self.host.endswith(".azure.com")
