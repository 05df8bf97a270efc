"""Makes the calls that its argument lists with the official MCP client, and prints what it saw as JSON."""

import asyncio
import json
import os
import sys

import httpx2
import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

plan = json.loads(sys.argv[1])


async def answer(_context, _question):
    return types.ElicitResult(action="accept", content={"amount": 7})


async def call(client, name, arguments):
    """Repeats a call that is held, as the reply tells a model to. Gives the held reply too."""
    results = [await client.call_tool(name, arguments)]
    while plan.get("repeats") and results[-1].is_error and "call this tool again" in results[-1].content[0].text:
        with open(plan["repeats"], "a") as repeats:
            repeats.write("held\n")
        results[1:] = [await client.call_tool(name, arguments)]
    return results


async def main():
    async with httpx2.AsyncClient(headers={"authorization": f"Bearer {plan['key']}"}, timeout=60, trust_env=False) as http:
        if "url" in plan:
            server = streamable_http_client(plan["url"], http_client=http)
        else:
            env = {"PATH": os.environ["PATH"], **plan["env"]}
            server = StdioServerParameters(command=plan["command"], args=plan["args"], env=env, cwd=plan["cwd"])
        async with Client(server, mode=plan["mode"], elicitation_callback=answer) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            results = [result for name, arguments in plan["calls"] for result in await call(client, name, arguments)]
            contents = [(await client.read_resource(uri)).contents[0].text for uri in plan.get("reads", [])]
            prompts = [(await client.get_prompt(name)).messages[0].content.text for name in plan.get("prompts", [])]
            dumped = [result.model_dump(mode="json", by_alias=True) for result in results]
            print(json.dumps({"revision": client.protocol_version, "tools": tools, "results": dumped, "texts": contents + prompts}))


asyncio.run(main())
