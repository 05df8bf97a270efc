"""An agent on the official SDK, of A2A 0.3. A message's text says what it does. Arguments: PORT."""
import asyncio
import sys

import uvicorn
from a2a.server.agent_execution import AgentExecutor
from a2a.server.apps import A2ARESTFastAPIApplication, A2AStarletteApplication
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCapabilities, AgentCard, DataPart, Part, TextPart
from a2a.utils import get_data_parts, new_agent_text_message, new_task
from starlette.applications import Starlette

port = int(sys.argv[1])
words = lambda text: [Part(TextPart(text=text))]


class Executor(AgentExecutor):
    async def execute(self, context, queue):
        text = context.get_user_input()
        print("Got", text, flush=True)
        if text == "message":
            return await queue.enqueue_event(new_agent_text_message("At once"))
        if not context.current_task:
            await queue.enqueue_event(new_task(context.message))
        task = TaskUpdater(queue, context.task_id, context.context_id)
        say = lambda text: task.new_agent_message(words(text))
        await task.start_work()
        await asyncio.sleep({"hold": 600, "nap": 3}.get(text, 0.05))
        if text == "ask":
            return await task.requires_input(say("Which colour?"), final=True)
        if text == "fail":
            return await task.failed(say("Out of seed"))
        if text == "chunks":
            for index, chunk in enumerate(["Shi", "pped to", "day"]):
                await task.add_artifact(words(chunk), artifact_id="a", append=index > 0)
        elif text == "slowly":
            for index, chunk in enumerate(["Shi", "pped to", "day"]):
                await task.start_work(say(f"Step {index}"))
                await task.add_artifact(words(chunk), artifact_id="a", append=index > 0)
                await asyncio.sleep(0.3)
        elif text == "echo":
            await task.add_artifact(context.message.parts)
        elif text == "context":
            await task.add_artifact(words(context.context_id))
        elif text == "data":
            await task.add_artifact([Part(DataPart(data=get_data_parts(context.message.parts)[0]))])
        elif text == "history":
            await task.start_work(say("Thinking"))
            await task.start_work(say("Only here"))
        elif text != "nothing":
            await task.add_artifact(words(f"You said {text}"))
        await task.complete()

    async def cancel(self, context, queue):
        await TaskUpdater(queue, context.task_id, context.context_id).cancel()


app = Starlette()
for path, binding, App in [("/rpc", "JSONRPC", A2AStarletteApplication), ("/rest", "HTTP+JSON", A2ARESTFastAPIApplication)]:
    card = AgentCard(
        name="Python", description="", version="1", url=f"http://127.0.0.1:{port}{path}/", preferred_transport=binding,
        capabilities=AgentCapabilities(streaming=True), default_input_modes=[], default_output_modes=[], skills=[],
    )
    app.mount(path, App(card, DefaultRequestHandler(Executor(), InMemoryTaskStore())).build())
uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")
