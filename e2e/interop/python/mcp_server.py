"""A FastMCP server. With a port it serves HTTP on loopback, and otherwise standard input and output."""

import asyncio
import sys

import mcp_types as types
from fastmcp import Context, FastMCP
from fastmcp.exceptions import ToolError
from fastmcp.utilities.tasks import TaskConfig
from fastmcp_tasks import TasksExtension
from pydantic import BaseModel

server = FastMCP("fastmcp")
server.add_extension(TasksExtension(url="memory://"))
as_task = TaskConfig(mode="required")
events: list[str] = []


class Order(BaseModel):
    id: int
    note: str | None = None


@server.tool
def order(id: int, note: str | None = None) -> Order:
    return Order(id=id, note=note)


@server.tool(output_schema=None)
def rows():
    return [{"n": 1}, {"n": 2}]


@server.tool
def fail() -> str:
    raise ToolError("Out of stock")


@server.tool
async def count(ctx: Context) -> dict:
    await ctx.report_progress(1, 2, "Half")
    return {"counted": True}


def greeting(ctx: Context):
    if ctx.input_responses:
        return {"hello": ctx.input_responses["who"].content["name"]}
    schema = {"type": "object", "properties": {"name": {"type": "string"}}, "required": ["name"]}
    question = types.ElicitRequest(params=types.ElicitRequestFormParams(message="Who?", requested_schema=schema))
    return types.InputRequiredResult(input_requests={"who": question})


@server.tool
async def greet(ctx: Context):
    return greeting(ctx)


@server.tool(task=as_task)
async def greet_task(ctx: Context):
    return greeting(ctx)


@server.tool(task=as_task)
async def fail_task() -> str:
    raise ToolError("Out of stock")


@server.tool(task=as_task)
async def endless_task() -> str:
    events.append("began")
    await asyncio.sleep(600)
    return "never"


@server.tool
def history() -> dict:
    return {"events": events}


if len(sys.argv) > 1:
    server.run("http", host="127.0.0.1", port=int(sys.argv[1]), show_banner=False)
else:
    server.run(show_banner=False)
