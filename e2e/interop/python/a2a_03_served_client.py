"""Calls agents behind Belay with the official SDK, in A2A 0.3, and prints what it saw. Arguments: KEY PUSH_URL URL..."""
import asyncio
import json
import sys
from base64 import b64decode
from uuid import uuid4

import httpx
from a2a import types as t
from a2a.client import A2ACardResolver, ClientConfig, ClientFactory

key, push_url, *urls = sys.argv[1:]
state = lambda task: task.status.state.value
text = lambda holder: "".join(part.root.text for part in holder.parts)


async def visit(http, url, binding):
    card = await A2ACardResolver(http, url).get_agent_card()
    make = lambda **more: ClientFactory(ClientConfig(httpx_client=http, supported_transports=[binding], **more)).create(card)
    client, streamer, poller = make(streaming=False), make(streaming=True), make(streaming=False, polling=True)

    def events(words, *parts, through=client, **more):
        parts = [t.Part(part) for part in (t.TextPart(text=words), *parts)]
        return through.send_message(t.Message(**{"message_id": str(uuid4()), **more}, role=t.Role.user, parts=parts))

    async def send(*given, **more):
        last = [event async for event in events(*given, **more)][-1]
        return last if isinstance(last, t.Message) else last[0]

    seen = {}
    # Over HTTP+JSON of 0.3, the Python SDK puts a file's bytes in base64 twice, against the specification.
    has_bytes = binding == "JSONRPC" and not url.endswith("py03_rest")
    files = [t.FileWithUri(uri="https://files.example/a.pdf"), *([t.FileWithBytes(bytes="AP+A")] if has_bytes else [])]
    echoed = await send("echo", t.DataPart(data={"n": 1}), *(t.FilePart(file=file) for file in files))
    parts = [part.root for part in echoed.artifacts[0].parts]
    seen["parts"] = [parts[0].text, parts[1].data, parts[2].file.uri, *(b64decode(part.file.bytes).hex() for part in parts[3:])]
    seen["message"] = [text(await send("message", through=one)) for one in (client, streamer)]

    seen["notes"], seen["chunks"] = [], []
    async for task, update in events("slowly", through=streamer):
        if isinstance(update, t.TaskArtifactUpdateEvent):
            seen["chunks"].append(text(update.artifact))
        elif update and update.status.message and update.status.message.parts:
            seen["notes"].append(text(update.status.message))
    seen["stored"] = text((await client.get_task(t.TaskQueryParams(id=task.id))).artifacts[0])

    asked = await send("ask")
    seen["asked"] = [state(asked), text(asked.status.message)]
    push = t.PushNotificationConfig(id="kept", url=push_url, token=asked.id)
    await client.set_task_callback(t.TaskPushNotificationConfig(task_id=asked.id, push_notification_config=push))
    seen["pushToken"] = asked.id
    seen["answered"] = text((await send("Green", task_id=asked.id, context_id=asked.context_id)).artifacts[0])

    held = await send("hold", through=poller)
    once = str(uuid4())
    first, copy = [await send("context", message_id=once) for _ in range(2)]
    second = await send("context", context_id=first.context_id)
    seen["sameTask"] = first.id == copy.id
    seen["sameContext"] = text(first.artifacts[0]) == text(second.artifacts[0])
    seen["cancelled"] = state(await client.cancel_task(t.TaskIdParams(id=held.id)))
    return seen


async def main():
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {key}"}, timeout=50, trust_env=False) as http:
        print(json.dumps(await asyncio.gather(*(visit(http, url, binding) for url in urls for binding in ("JSONRPC", "HTTP+JSON")))))


asyncio.run(main())
