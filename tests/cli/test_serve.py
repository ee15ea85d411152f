import asyncio
import json
import sys

import httpx
from starlette.responses import Response

from bot.sandbox.loopback import serve
from tests.engine.rig import WEBHOOK_SECRET, private_key
from tests.web.hooks import PATH, payload, signed


async def test_the_server_takes_webhooks_while_github_is_down_and_stops_on_sigterm(database_url, tmp_path):
    async with serve(Response(status_code=502), lifespan="off") as github:
        env = {
            "APP_ID": "1",
            "PRIVATE_KEY": private_key(),
            "WEBHOOK_SECRET": WEBHOOK_SECRET,
            "DATABASE_URL": database_url,
            "GITHUB_API_URL": github,
        }
        command = (sys.executable, "-c", "from bot.cli.main import app; app()", "serve", "--port", "0")
        server = await asyncio.create_subprocess_exec(
            *command, env=env, cwd=tmp_path, stderr=asyncio.subprocess.PIPE
        )
        try:
            async with asyncio.timeout(60):
                while (line := json.loads(await server.stderr.readline()))["event"] != "listening":
                    pass
                body = payload(action=WEBHOOK_SECRET, pull_request={"number": 1})
                burst = [signed("pull_request", body) for _ in range(20)]
                async with httpx.AsyncClient(
                    base_url=f"http://127.0.0.1:{line['port']}", trust_env=False
                ) as http:
                    answers = await asyncio.gather(*(http.post(PATH, content=body, headers=h) for h in burst))
                assert {answer.status_code for answer in answers} == {202}
                server.terminate()
                _, logs = await server.communicate()
        finally:
            if server.returncode is None:
                server.kill()
    assert server.returncode == 0
    lines = [json.loads(line) for line in logs.splitlines()]
    logged = [(line["delivery"], line["kind"]) for line in lines if line["event"] == "delivery"]
    assert sorted(logged) == sorted((h["X-GitHub-Delivery"], "pull_request.[redacted]") for h in burst)
    assert lines[-1]["event"] == "stopped"
