"""Calls agents behind Belay with the official SDK, in A2A 1.0, and prints what it saw. Arguments: KEY PUSH_URL URL..."""
import asyncio
import json
import sys
from uuid import uuid4

import httpx
from a2a import types as t
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_data_parts, new_data_part, new_text_part

key, push_url, *urls = sys.argv[1:]
state = lambda task: t.TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower().replace("_", "-")
text = lambda holder: "".join(part.text for part in holder.parts)


async def visit(http, url, binding):
    config = lambda streaming: ClientConfig(httpx_client=http, streaming=streaming, supported_protocol_bindings=[binding])
    client, streamer = [await create_client(url, config(streaming)) for streaming in (False, True)]

    async def send(words, *parts, through=client, configuration=None, **more):
        message = t.Message(**{"message_id": str(uuid4()), **more}, role=t.Role.ROLE_USER, parts=[new_text_part(words), *parts])
        return [event async for event in through.send_message(t.SendMessageRequest(message=message, configuration=configuration))]

    seen = {}
    # Over HTTP+JSON of 0.3, the Python SDK puts a file's bytes in base64 twice, against the specification.
    files = [t.Part(url="https://files.example/a.pdf"), *([] if url.endswith("py03_rest") else [t.Part(raw=b"\x00\xff\x80")])]
    parts = (await send("echo", new_data_part({"n": 1}), *files))[0].task.artifacts[0].parts
    seen["parts"] = [parts[0].text, get_data_parts(parts)[0], parts[2].url, *(part.raw.hex() for part in parts[3:])]
    seen["message"] = [text((await send("message", through=one))[0].message) for one in (client, streamer)]

    events = await send("slowly", through=streamer)
    seen["notes"] = [text(one.status_update.status.message) for one in events if one.status_update.status.HasField("message")]
    seen["chunks"] = [text(one.artifact_update.artifact) for one in events if one.HasField("artifact_update")]
    seen["stored"] = text((await client.get_task(t.GetTaskRequest(id=events[0].task.id))).artifacts[0])

    asked = (await send("ask"))[0].task
    seen["asked"] = [state(asked), text(asked.status.message)]
    await client.create_task_push_notification_config(t.TaskPushNotificationConfig(task_id=asked.id, url=push_url, token=asked.id))
    seen["pushToken"] = asked.id
    seen["answered"] = text((await send("Green", task_id=asked.id))[0].task.artifacts[0])

    held = (await send("hold", configuration=t.SendMessageConfiguration(return_immediately=True)))[0].task
    once = str(uuid4())
    first, copy = [(await send("context", message_id=once))[0].task for _ in range(2)]
    second = (await send("context", context_id=first.context_id))[0].task
    seen["sameTask"] = first.id == copy.id
    seen["sameContext"] = text(first.artifacts[0]) == text(second.artifacts[0])
    seen["cancelled"] = state(await client.cancel_task(t.CancelTaskRequest(id=held.id)))
    return seen


async def main():
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {key}"}, timeout=50, trust_env=False) as http:
        print(json.dumps(await asyncio.gather(*(visit(http, url, binding) for url in urls for binding in ("JSONRPC", "HTTP+JSON")))))


asyncio.run(main())
