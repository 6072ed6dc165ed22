"""A small OpenID Connect provider on loopback."""

import secrets
import time
from contextlib import contextmanager
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from authlib.oauth2.rfc7636 import create_s256_code_challenge
from flask import Flask, request
from joserfc import jwt
from joserfc.jwk import ECKey
from werkzeug.serving import make_server


class Provider:
    def __init__(self):
        self.key, self.codes = ECKey.generate_key("P-256", {"kid": "one"}), {}
        app = Flask(__name__)
        app.get("/.well-known/openid-configuration")(self.metadata)
        app.get("/keys")(self.keys)
        app.post("/token")(self.token)
        self.server = make_server("127.0.0.1", 0, app)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def metadata(self):
        return {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "jwks_uri": f"{self.url}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }

    def keys(self):
        return {"keys": [self.key.as_dict(private=False)]}

    def token(self):
        challenge, claims = self.codes.pop(request.form["code"])
        assert create_s256_code_challenge(request.form["code_verifier"]) == challenge
        assert request.authorization.password == "secret"
        signed = jwt.encode({"alg": "ES256", "kid": "one"}, claims, self.key)
        return {"access_token": "unused", "token_type": "Bearer", "id_token": signed}

    def callback(self, browser, subject, address, verified=True, **changed):
        """Signs this person in, and gives the address that their browser would go back to."""
        asked = dict(parse_qsl(urlsplit(browser.get("/sso").location).query))
        claims = {"iss": self.url, "aud": asked["client_id"], "nonce": asked["nonce"]}
        claims |= {"iat": int(time.time()), "exp": int(time.time()) + 60, "sub": subject}
        claims |= {"email": address, "email_verified": verified} | changed
        self.codes[code := secrets.token_hex()] = (asked["code_challenge"], claims)
        return f"{asked['redirect_uri']}?code={code}&state={asked['state']}"


@contextmanager
def running_provider():
    provider = Provider()
    Thread(target=provider.server.serve_forever, daemon=True).start()
    try:
        yield provider
    finally:
        provider.server.shutdown()
        provider.server.server_close()
