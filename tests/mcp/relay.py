"""The official Python client, 1.x or 2.x, run by the Python that has it. See OfficialClient for the other end.

The first line of input says where the server is. Each further line is a call, or null for the list of tools.
"""

import asyncio
import json
import sys
import time
from contextlib import AsyncExitStack

import mcp
from mcp.client.streamable_http import streamable_http_client


async def connect(stack, target):
    """The client, and what the server said of itself."""
    if "command" in target:
        transport = mcp.stdio_client(mcp.StdioServerParameters(**target))
    else:
        library = __import__("httpx2" if hasattr(mcp, "Client") else "httpx")
        http = await stack.enter_async_context(
            library.AsyncClient(headers=target["headers"], timeout=120, trust_env=False)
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
        client, hello = await connect(stack, json.loads(sys.stdin.readline()))
        print(json.dumps(hello), flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            call = json.loads(line)
            started = time.perf_counter()
            result = await (client.call_tool(*call) if call else client.list_tools())
            milliseconds = (time.perf_counter() - started) * 1000
            dumped = result.model_dump(mode="json", by_alias=True, exclude_none=True)
            print(json.dumps({**dumped, "milliseconds": milliseconds}), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
