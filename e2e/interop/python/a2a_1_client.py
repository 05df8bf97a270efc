"""Calls Belay with the official SDK, in A2A 1.0, and prints what it saw over each binding. Arguments: URL KEY PUSH_URL."""
import asyncio
import json
import sys
from uuid import uuid4

import httpx
from a2a import types as t
from a2a.client import ClientConfig, create_client
from a2a.helpers import get_data_parts, new_data_part, new_text_part
from a2a.utils.errors import TaskNotFoundError

url, key, push_url = sys.argv[1:]
state = lambda task: t.TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower().replace("_", "-")
result = lambda artifact: get_data_parts(artifact.parts)[0]


async def visit(http, binding):
    config = lambda streaming: ClientConfig(httpx_client=http, streaming=streaming, supported_protocol_bindings=[binding])
    client, streamer = [await create_client(url, config(streaming)) for streaming in (False, True)]
    context = str(uuid4())

    async def send(part, through=client, **more):
        message = t.Message(message_id=str(uuid4()), context_id=context, role=t.Role.ROLE_USER, parts=[part], **more)
        return [event async for event in through.send_message(t.SendMessageRequest(message=message))]

    skill = lambda name, **input: new_data_part({"skill": name, "input": input})
    seen = {}
    card = await client.get_extended_agent_card(t.GetExtendedAgentCardRequest())
    seen["skills"] = sorted(one.id for one in card.skills if one.id.startswith("run_"))
    sent = (await send(skill("run_echo", n=1)))[0].task
    seen["sent"] = result(sent.artifacts[0])
    seen["got"] = result((await client.get_task(t.GetTaskRequest(id=sent.id))).artifacts[0])
    events = await send(skill("run_echo", n=2), streamer)
    seen["streamed"] = [result(events[-2].artifact_update.artifact), state(events[-1].status_update)]

    asked = (await send(skill("run_ask")))[0].task
    seen["asked"] = [state(asked), asked.status.message.parts[0].text]
    for name in ("kept", "dropped"):
        push = t.TaskPushNotificationConfig(task_id=asked.id, id=name, url=push_url, token=asked.id)
        await client.create_task_push_notification_config(push)
    await client.delete_task_push_notification_config(t.DeleteTaskPushNotificationConfigRequest(task_id=asked.id, id="dropped"))
    configs = await client.list_task_push_notification_configs(t.ListTaskPushNotificationConfigsRequest(task_id=asked.id))
    seen["pushConfigs"] = [one.id for one in configs.configs]
    kept = await client.get_task_push_notification_config(t.GetTaskPushNotificationConfigRequest(task_id=asked.id, id="kept"))
    seen["pushToken"] = kept.token
    seen["answered"] = result((await send(new_text_part("Green"), task_id=asked.id))[0].task.artifacts[0])

    other = (await send(skill("run_ask")))[0].task
    seen["cancelled"] = state(await client.cancel_task(t.CancelTaskRequest(id=other.id)))
    seen["listed"] = sorted(map(state, (await client.list_tasks(t.ListTasksRequest(context_id=context))).tasks))
    try:
        await client.get_task(t.GetTaskRequest(id=str(uuid4())))
    except TaskNotFoundError:
        seen["missing"] = "not found"
    return seen


async def main():
    async with httpx.AsyncClient(headers={"authorization": f"Bearer {key}"}, timeout=50, trust_env=False) as http:
        print(json.dumps({binding: await visit(http, binding) for binding in ("JSONRPC", "HTTP+JSON")}))


asyncio.run(main())
