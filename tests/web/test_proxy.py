"""A token behind a proxy that ends TLS."""

import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import suppress
from select import select
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect


@pytest.fixture
def proxied(guarded_site, tmp_path):
    """The site over HTTPS on loopback, with a certificate of its own."""
    if not shutil.which("openssl"):
        pytest.fail("This test makes a certificate with `openssl`. Put it on the PATH.")
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out certificate"
    )
    names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{request} {names}".split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")

    def relay(connection, *_):
        with (
            suppress(OSError),
            context.wrap_socket(connection, server_side=True) as outer,
            socket.create_connection(("127.0.0.1", urlsplit(guarded_site.url).port)) as inner,
        ):
            other = {outer: inner, inner: outer}
            while data := (ready := select([outer, inner], [], [])[0][0]).recv(1 << 16):
                other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as proxy:
        proxy.daemon_threads = True
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        with type(guarded_site)(f"https://127.0.0.1:{proxy.server_address[1]}/", None, None) as site:
            site.verify = str(tmp_path / "certificate")
            yield site
        proxy.shutdown()


def test_programs_and_the_page_pass_their_token_through_tls(proxied, visit):
    assert "token" in proxied.refusal(401, "api/lookup", word="cat")
    assert proxied.get("words?sp=riv*", auth=("", "sesame")).json()[0]["word"] == "river"
    proxied.headers.update({"Authorization": "Bearer sesame", "Host": "words.example"})
    assert proxied.ask("api/lookup", word="cats")[0]["word"] == "cat"

    page = visit(proxied, "?view=lookup&q=river", ignore_https_errors=True)
    page.get_by_label("Token").fill("sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#article")).to_contain_text("a large stream of water")
