"""An agent on the official SDK, of A2A 1.0. A message's text says what it does. Arguments: PORT."""
import asyncio
import sys

import uvicorn
from a2a.helpers import get_data_parts, new_data_part, new_task_from_user_message, new_text_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes, create_rest_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, AgentInterface
from starlette.applications import Starlette

port = int(sys.argv[1])


class Executor(AgentExecutor):
    async def execute(self, context, queue):
        text = context.get_user_input()
        print("Got", text, flush=True)
        if text == "message":
            return await queue.enqueue_event(new_text_message("At once"))
        if not context.current_task:
            await queue.enqueue_event(new_task_from_user_message(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        say = lambda words: task.new_agent_message([new_text_part(words)])
        await task.start_work()
        await asyncio.sleep({"hold": 600, "nap": 3}.get(text, 0.05))
        if text == "ask":
            return await task.requires_input(say("Which colour?"))
        if text == "fail":
            return await task.failed(say("Out of seed"))
        if text == "chunks":
            for index, chunk in enumerate(["Shi", "pped to", "day"]):
                await task.add_artifact([new_text_part(chunk)], artifact_id="a", append=index > 0)
        elif text == "slowly":
            for index, chunk in enumerate(["Shi", "pped to", "day"]):
                await task.start_work(say(f"Step {index}"))
                await task.add_artifact([new_text_part(chunk)], artifact_id="a", append=index > 0)
                await asyncio.sleep(0.3)
        elif text == "echo":
            await task.add_artifact(list(context.message.parts))
        elif text == "context":
            await task.add_artifact([new_text_part(context.context_id)])
        elif text == "data":
            await task.add_artifact([new_data_part(get_data_parts(context.message.parts)[0])])
        elif text == "history":
            await task.start_work(say("Thinking"))
            await task.start_work(say("Only here"))
        elif text != "nothing":
            await task.add_artifact([new_text_part(f"You said {text}")])
        await task.complete()

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


routes = []
for path, binding in [("/rpc", "JSONRPC"), ("/rest", "HTTP+JSON")]:
    interface = AgentInterface(url=f"http://127.0.0.1:{port}{path}", protocol_binding=binding, protocol_version="1.0")
    card = AgentCard(name="Python", version="1", capabilities=AgentCapabilities(streaming=True), supported_interfaces=[interface])
    handler = DefaultRequestHandler(Executor(), InMemoryTaskStore(), card)
    routes += create_agent_card_routes(card, card_url=f"{path}/.well-known/agent-card.json")
    routes += create_jsonrpc_routes(handler, path) if path == "/rpc" else create_rest_routes(handler, path_prefix=path)
uvicorn.run(Starlette(routes=routes), host="127.0.0.1", port=port, log_level="warning")
