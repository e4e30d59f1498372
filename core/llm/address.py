import ipaddress
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlsplit

from .types import OPENAI_URL, Api

OLLAMA_PORT = 11434
_LOCAL_DOMAINS = (".local", ".localhost", ".internal", ".lan")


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

    @property
    def is_local(self) -> bool:
        """On this machine or its own network."""
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return "." not in self.host or self.host.endswith(_LOCAL_DOMAINS)

    @property
    def has_ollamas_port(self) -> bool:
        return urlsplit(self.base).netloc.endswith(f":{OLLAMA_PORT}")


def origin_of(url: str) -> str:
    """Scheme, host and port, in one spelling: whom a request to this address reaches, and how safely."""
    try:
        parts = urlsplit(url.strip().lower())
    except ValueError:
        return url
    default_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].removesuffix(default_port)}"
