"""Sending webhooks as GitHub does."""

import hmac
import json
import uuid

import httpx

from bot.web.app import create_app
from tests.engine.rig import WEBHOOK_SECRET
from tests.store.stock import REPO

PATH = "/api/github/webhooks"


def client(engine):
    return httpx.AsyncClient(
        transport=httpx.ASGITransport(create_app(engine)), base_url="http://lapgate.test"
    )


def signed(event, body, secret=WEBHOOK_SECRET):
    return {
        "X-GitHub-Event": event,
        "X-GitHub-Delivery": str(uuid.uuid4()),
        "X-Hub-Signature-256": "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest(),
    }


def payload(**fields):
    envelope = {
        "sender": {"login": "Ada", "type": "User"},
        "installation": {"id": REPO.installation},
        "repository": {"id": REPO.id, "full_name": REPO.name, "default_branch": "main"},
    }
    return json.dumps(envelope | fields).encode()


async def post(engine, event, body, headers=None):
    async with client(engine) as http:
        response = await http.post(
            PATH, content=body, headers=signed(event, body) if headers is None else headers
        )
    return response.status_code
