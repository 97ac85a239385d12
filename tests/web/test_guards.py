import http.client
from urllib.parse import urlsplit

import pytest

from lexicon import InputError
from lexicon.web.access import Access


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *[(host, 200) for host in ("localhost:1", "LOCALHOST", "127.0.0.1", "[::1]:80")],
        *[(host, 400) for host in ("evil.example", "localhost.evil.example", "a@localhost", "192.0.2.1", "")],
    ],
)
def test_only_the_machines_own_names_are_answered(site, host, status):
    for path in ("", "health", "api/dictionaries"):
        assert site.get(path, headers={"Host": host}).status_code == status


def test_another_address_needs_a_token(cli):
    assert "LEXICON_TOKEN" in cli("serve", "--host=0.0.0.0", "--port=0", ok=False).stderr
    public = Access("0.0.0.0", token="sesame")
    assert public.knows_host("192.0.2.1:8000") and not public.knows_host("evil.example")


@pytest.mark.parametrize("options", [{"hosts": ["a:80"]}, {"origins": ["a.example"]}, {"token": "two words"}])
def test_a_setting_that_could_never_match_is_refused(options):
    with pytest.raises(InputError):
        Access("127.0.0.1", **options)


def test_a_port_in_use_is_reported(site, cli):
    assert "--port" in cli("serve", f"--port={urlsplit(site.url).port}", ok=False).stderr


def test_the_token_guards_all_but_the_page_and_health(guarded_site):
    def status(path, authorization=""):
        return guarded_site.get(path, headers={"Authorization": authorization}).status_code

    assert [status(path) for path in ("", "static/page.js", "health")] == [200] * 3
    for path in ("api/dictionaries", "words", "sug", "openapi.json"):
        for wrong in ("", "Bearer", "Bearer sesam", "sesame", "Basic sesame", "Basic é", "Bearer é"):
            assert status(path, wrong) == 401
        assert status(path, "bearer sesame") == guarded_site.get(path, auth=("", "sesame")).status_code == 200
    assert guarded_site.post("api/predict", json={"gloss": "cat"}).status_code == 401
    assert guarded_site.get("health", headers={"Host": "words.example:443"}).ok


def test_only_an_origin_that_was_asked_for_gets_access(site, guarded_site):
    def allowed(server, method, origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "GET"}
        headers["Access-Control-Request-Headers"] = "authorization"
        return server.request(method, "words", headers=headers).headers.get("Access-Control-Allow-Origin")

    for method in ("GET", "OPTIONS"):
        assert allowed(site, method, "https://app.example") is None
        assert allowed(guarded_site, method, "https://evil.example") is None
        assert allowed(guarded_site, method, "https://app.example") == "https://app.example"


def test_every_response_has_a_strict_policy(site):
    for path in ("", "api/lookup?word=cat", "api/lookup", "absent"):
        headers = site.get(path).headers
        policy = headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert headers["X-Content-Type-Options"] == "nosniff"


def test_no_request_names_an_encoder_or_a_file_or_writes(site):
    assert "`encoder`" in site.refusal(400, "api/search", q="cat", encoder="some/model")
    assert "`encoder`" in site.post("api/predict", json={"gloss": "cat", "encoder": "x"}).json()["error"]
    site.refusal(404, "static/%2e%2e/page.py")
    assert site.delete("api/dictionaries").status_code == 405


def test_input_past_a_limit_is_refused_with_the_limit(site):
    assert "5000" in site.refusal(400, "api/search", q="a" * 5_001)
    assert "200" in site.refusal(400, "words", sp="?" * 201)
    assert "1000" in site.refusal(400, "api/similar", word="cat", n=1_001)
    assert "60,000" in site.refusal(414, "api/search", q="a" * 60_000)
    assert "1,000 glosses" in site.post("api/predict", json={"gloss": ["a"] * 1_001}).json()["error"]
    assert len(site.post("api/predict", json={"gloss": ["cat"] * 1_000}).json()["vectors"]) == 1_000
    assert site.post("api/predict", data=iter([b" " * 1_000_001])).status_code == 413


def test_a_large_body_is_refused_before_it_is_sent(site):
    connection = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=20)
    connection.request("POST", "/api/predict", headers={"Content-Length": "5000000000"})
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    "body",
    [b"", b"{", b"[]", b"\xff", b"[" * 100_000, b'{"gloss": "\\ud800"}', b'{"gloss": "", "\\ud800": 1}'],
    ids=range(7),
)
def test_a_broken_body_is_refused(site, body):
    response = site.post("api/predict", data=body, headers={"Content-Type": "application/json"})
    assert response.status_code == 400 and response.json()["error"]
