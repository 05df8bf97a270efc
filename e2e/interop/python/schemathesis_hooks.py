"""Leads schemathesis past Belay's 404s and signatures, keeps its waits short, and records each reply.

openapi.test.ts writes fixtures.json into the working folder, and reads replies.jsonl from it.
"""

import hashlib
import hmac
import json
from collections import Counter
from pathlib import Path

import schemathesis

FIXTURES = json.loads(Path("fixtures.json").read_text())
SHORT_WAIT = 0.05
calls = Counter()


def operation_id(case):
    return case.operation.definition.raw["operationId"]


@schemathesis.hook
def before_call(context, case, kwargs):
    name = operation_id(case)
    turn, kind = divmod(calls[name], 4)
    calls[name] += 1
    real = FIXTURES["operations"].get(name, {})

    # Of four requests, the first is known to be good, the next two are generated but name real things,
    # and the last is as it was generated.
    if kind == 0 and case.method.lower() == case.operation.method.lower():
        case.query = dict(real.get("query", {}))
        for header in ("Idempotency-Key", "If-Match", "Last-Event-ID"):
            case.headers.pop(header, None)
        if "bodies" in real:
            case.body, case.media_type = real["bodies"][turn % len(real["bodies"])], "application/json"
        if name == "receiveSlackAction":
            kwargs["auth"] = check_certificate
    if kind < 3:
        for parameter, values in real.get("path", {}).items():
            case.path_parameters[parameter] = values[(turn + kind) % len(values)]
        if name == "fireWebhook":
            kwargs["auth"] = sign
    if kind < 3 and case.path.startswith("/mcp"):
        case.headers["Accept"] = "application/json, text/event-stream"

    if name == "revokeKey" and case.path_parameters.get("id") == FIXTURES["ownKeyId"]:
        case.path_parameters["id"] = "another"
    if isinstance(case.query, dict) and waits_long(case.query.get("wait")):
        case.query["wait"] = SHORT_WAIT
    if case.method.upper() == "GET":
        kwargs["hooks"] = {"response": leave_silent_stream}


def waits_long(wait):
    if isinstance(wait, list):
        return any(map(waits_long, wait))
    try:
        return SHORT_WAIT < float(wait) <= 3600
    except (TypeError, ValueError, OverflowError):
        return False


def leave_silent_stream(response, **_):
    """Some streams never end. Their timeout is cut only once the headers are in, so a slow reply is no failure."""
    if response.headers.get("content-type", "").startswith("text/event-stream"):
        response.raw.connection.sock.settimeout(SHORT_WAIT)


def sign(request):
    body = request.body.encode() if isinstance(request.body, str) else request.body or b""
    digest = hmac.new(FIXTURES["webhookSecret"].encode(), body, hashlib.sha256).hexdigest()
    request.headers["X-Hub-Signature-256"] = f"sha256={digest}"
    return request


def check_certificate(request):
    """The one request that Slack sends with no signature."""
    request.headers["Content-Type"] = "application/x-www-form-urlencoded"
    request.body = "ssl_check=1"
    request.headers["Content-Length"] = str(len(request.body))
    return request


@schemathesis.hook
def after_call(context, case, response):
    reply = {
        "operation": operation_id(case) if case.method.lower() == case.operation.method.lower() else None,
        "request": f"{case.method} {response.request.url}",
        "status": response.status_code,
        "text": response.content[:2000].decode(errors="replace"),
    }
    with open("replies.jsonl", "a") as replies:
        print(json.dumps(reply), file=replies)
