"""The official Python client, 1.x or 2.x, run by the Python that has it. See OfficialClient for the other end.

The first line of input says where the server is. Each further line is a call, or null for the list of tools.
When the client wants its user to sign in, it prints the address, and the next line is the query of the redirect.
"""

import asyncio
import json
import sys
import time
from contextlib import AsyncExitStack

import mcp
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared import auth


class Storage:
    tokens = client_info = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client_info

    async def set_client_info(self, client_info):
        self.client_info = client_info


async def open_browser(address):
    print(json.dumps({"authorize": address}), flush=True)


async def come_back():
    query = json.loads(await asyncio.to_thread(sys.stdin.readline))
    if hasattr(auth, "AuthorizationCodeResult"):
        return auth.AuthorizationCodeResult(**query)
    return query["code"], query["state"]


def oauth_provider(target):
    if "client_id" not in target:
        return None
    metadata = auth.OAuthClientMetadata(redirect_uris=[target["redirect_uri"]], token_endpoint_auth_method="none")
    return OAuthClientProvider(
        target["url"], metadata, Storage(), open_browser, come_back, client_metadata_url=target["client_id"]
    )


async def connect(stack, target, provider):
    """The client, and what the server said of itself."""
    if "command" in target:
        transport = mcp.stdio_client(mcp.StdioServerParameters(**target))
    else:
        library = __import__("httpx2" if hasattr(mcp, "Client") else "httpx")
        http = await stack.enter_async_context(
            library.AsyncClient(headers=target.get("headers"), auth=provider, timeout=120, trust_env=False)
        )
        transport = streamable_http_client(target["url"], http_client=http)
    if hasattr(mcp, "Client"):
        client = await stack.enter_async_context(mcp.Client(transport, mode=target.get("mode", "auto")))
        return client, {"version": client.protocol_version, "instructions": client.instructions}
    read, write, *_rest = await stack.enter_async_context(transport)
    session = await stack.enter_async_context(mcp.ClientSession(read, write))
    hello = await session.initialize()
    return session, {"version": hello.protocolVersion, "instructions": hello.instructions}


async def main():
    async with AsyncExitStack() as stack:
        target = json.loads(sys.stdin.readline())
        provider = oauth_provider(target)
        client, hello = await connect(stack, target, provider)
        print(json.dumps(hello), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            call = json.loads(line)
            if call == "expire":
                provider.context.token_expiry_time -= 3600
                print("null", flush=True)
                continue
            started = time.perf_counter()
            result = await (client.call_tool(*call) if call else client.list_tools())
            milliseconds = (time.perf_counter() - started) * 1000
            dumped = result.model_dump(mode="json", by_alias=True, exclude_none=True)
            print(json.dumps({**dumped, "milliseconds": milliseconds}), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
