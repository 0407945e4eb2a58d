"""A local OpenID Connect provider that signs in whoever presses its button."""

import json
import threading
import time
from contextlib import contextmanager
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        address, issuer = urlsplit(self.path), self.server.issuer
        query = dict(parse_qsl(address.query))
        if address.path == "/authorize":
            self.server.nonce = query["nonce"]
            back = f"{query['redirect_uri']}?{urlencode({'code': 'granted', 'state': query['state']})}"
            self.answer(f'<a href="{escape(back)}">Continue</a>', "text/html")
        elif address.path == "/keys":
            self.answer(json.dumps({"keys": [self.server.key.as_dict(private=False)]}))
        else:
            endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self.answer(json.dumps({"issuer": issuer} | {name: f"{issuer}/{path}" for name, path in endpoints.items()}))

    def do_POST(self):
        assert dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))["code"] == "granted"
        now, server = int(time.time()), self.server
        claims = {
            "iss": server.issuer,
            "sub": "analyst",
            "aud": "rocauc",
            "iat": now,
            "exp": now + server.seconds,
            "nonce": server.nonce,
        } | server.claims
        token = jwt.encode({"alg": "RS256", "kid": "test"}, claims, server.key)
        self.answer(json.dumps({"access_token": "unused", "token_type": "Bearer", "id_token": token}))

    def answer(self, text, kind="application/json"):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())


@contextmanager
def providing(seconds):
    with ThreadingHTTPServer(("127.0.0.1", 0), Provider) as server:
        server.issuer = f"http://127.0.0.1:{server.server_port}"
        server.seconds = seconds  # for which a sign-in holds
        server.claims = {}  # of whoever signs in next
        server.key = RSAKey.generate_key(2048, {"kid": "test"})
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
