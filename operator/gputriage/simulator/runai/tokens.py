"""Issues and checks access tokens."""

import base64
import json
import secrets
import time

from aiohttp import web


def unauthorized(message: str) -> web.HTTPException:
    body = json.dumps({"code": 401, "message": message})
    return web.HTTPUnauthorized(text=body, content_type="application/json")


class Tokens:
    def __init__(self) -> None:
        self.client_id = "gputriage"
        self.client_secret = "simulated-client-secret"
        self.lifetime = 900
        self.issued: dict[str, float] = {}

    def revoke_all(self) -> None:
        self.issued.clear()

    def grant(self, fields: dict[str, object]) -> str:
        # The server matches keys whatever their case, and NVIDIA's own client relies on that.
        given = {key.lower().replace("_", ""): value for key, value in fields.items()}
        prefix = {"client_credentials": "client", "app_token": "app"}.get(
            str(given.get("granttype"))
        )
        offered = (given.get(f"{prefix}id"), given.get(f"{prefix}secret"))
        if offered != (self.client_id, self.client_secret):
            raise unauthorized("invalid client credentials")
        now = int(time.time())
        parts = ({"alg": "none"}, {"iat": now, "exp": now + self.lifetime}, secrets.token_hex(8))
        token = ".".join(
            base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=")
            for part in parts
        )
        self.issued[token] = time.time() + self.lifetime
        return token

    def check(self, request: web.Request) -> None:
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        if self.issued.get(token, 0) < time.time():
            raise unauthorized("the token is missing or has expired")
