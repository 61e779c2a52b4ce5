"""An agent on the official MCP client. It prints what happened as one JSON object.

Usage: mcp_agent.py stdio|http auto|legacy SOURCE_URL, with COPYDESK_MCP and COPYDESK_TOKEN set.
"""

import asyncio
import json
import os
import re
import sys
from typing import Any

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


async def call(client: Client, tool: str, **arguments: str) -> dict[str, Any]:
    result = await client.call_tool(tool, arguments)
    return {"is_error": result.is_error, **(result.structured_content or {})}


async def write(client: Client, source: str) -> dict[str, Any]:
    tools = [tool.name for tool in (await client.list_tools()).tools]
    text = f"---\ntitle: Ships in the harbour\n---\n\nThe harbour [served 975 ships]({source}).\n"
    refused = await call(client, "submit_draft", slug="ships", text=text)
    if "findings" not in refused:
        return {"denied": refused}
    page = await call(client, "read_source", url=source)
    wrong, right = refused["findings"][0]["text"], re.findall(r"(\d+) ships", page["text"])[0]
    text = text.replace(f"served {wrong}", f"served {right}")
    return {
        "tools": tools,
        "refused": refused,
        "checked": await call(client, "check_draft", slug="ships", text=text),
        "submitted": await call(client, "submit_draft", slug="ships", text=text),
        "again": await call(client, "submit_draft", slug="ships", text=text),
        "facts": await call(client, "read_facts"),
    }


async def main(transport: str, mode: str, source: str) -> None:
    door = {name: os.environ[name] for name in ["COPYDESK_MCP", "COPYDESK_TOKEN"]}
    statuses: list[int] = []

    async def note(response: httpx2.Response) -> None:
        statuses.append(response.status_code)

    headers = {"Authorization": f"Bearer {door['COPYDESK_TOKEN']}"}
    async with httpx2.AsyncClient(headers=headers, event_hooks={"response": [note]}, timeout=60) as http:
        stdio = StdioServerParameters(command="copydesk", args=["mcp"], env=door)
        server = stdio if transport == "stdio" else streamable_http_client(door["COPYDESK_MCP"], http_client=http)
        try:
            async with Client(server, mode=mode) as client:
                seen = await write(client, source)
        except Exception:
            if set(statuses) != {401}:
                raise
            seen = {"denied": {"status": 401}}
    print(json.dumps(seen))


asyncio.run(main(*sys.argv[1:]))
