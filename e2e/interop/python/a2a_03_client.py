"""Calls Belay with the official SDK, in A2A 0.3, and prints what it saw over each binding. Arguments: URL KEY PUSH_URL."""
import asyncio
import json
import sys
from uuid import uuid4

import httpx
from a2a import types as t
from a2a.client import A2ACardResolver, A2AClientError, ClientConfig, ClientFactory

url, key, push_url = sys.argv[1:]
state = lambda task: task.status.state.value
result = lambda task: task.artifacts[0].parts[0].root.data


async def visit(http, binding):
    public = await A2ACardResolver(http, url).get_agent_card()
    config = lambda streaming: ClientConfig(httpx_client=http, streaming=streaming, supported_transports=[binding])
    client, streamer = [ClientFactory(config(streaming)).create(public) for streaming in (False, True)]

    async def send(part, through=client, **more):
        message = t.Message(message_id=str(uuid4()), role=t.Role.user, parts=[t.Part(part)], **more)
        return [task async for task, _ in through.send_message(message)][-1]

    skill = lambda name, **input: t.DataPart(data={"skill": name, "input": input})
    seen = {}
    seen["skills"] = sorted(one.id for one in (await client.get_card()).skills if one.id.startswith("run_"))
    sent = await send(skill("run_echo", n=1))
    seen["sent"] = result(sent)
    seen["got"] = result(await client.get_task(t.TaskQueryParams(id=sent.id)))
    streamed = await send(skill("run_echo", n=2), streamer)
    seen["streamed"] = [result(streamed), state(streamed)]

    asked = await send(skill("run_ask"))
    seen["asked"] = [state(asked), asked.status.message.parts[0].root.text]
    push = t.PushNotificationConfig(id="kept", url=push_url, token=asked.id)
    await client.set_task_callback(t.TaskPushNotificationConfig(task_id=asked.id, push_notification_config=push))
    kept = await client.get_task_callback(t.GetTaskPushNotificationConfigParams(id=asked.id, push_notification_config_id="kept"))
    seen["pushToken"] = kept.push_notification_config.token
    seen["answered"] = result(await send(t.TextPart(text="Green"), task_id=asked.id, context_id=asked.context_id))

    other = await send(skill("run_ask"))
    seen["cancelled"] = state(await client.cancel_task(t.TaskIdParams(id=other.id)))
    try:
        await client.get_task(t.TaskQueryParams(id=str(uuid4())))
    except A2AClientError as error:
        seen["missing"] = "not found" if "-32001" in str(error) or "404" in str(error) else str(error)
    return seen


async def main():
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {key}"}, timeout=50, trust_env=False) as http:
        print(json.dumps({binding: await visit(http, binding) for binding in ("JSONRPC", "HTTP+JSON")}))


asyncio.run(main())
