import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from hms_dgl.web.app import MAX_ROWS
from hms_dgl.web.guard import MAX_REQUEST_BYTES

FIGS = "Jo has 8 figs and eats 3 of them. How many figs are left?"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server, trust_env=False, timeout=60) as client:
        yield client


def test_it_listens_on_loopback_and_describes_itself(server, client):
    assert server.startswith("http://127.0.0.1:")
    assert client.get("/health").json()["status"] == "ok"
    described = client.get("/openapi.json").json()
    assert set(described["paths"]) == {"/health", "/solve", "/explain", "/columns", "/check"}
    assert "confidence" in described["components"]["schemas"]["Solution"]["properties"]


def test_one_or_many_problems(client):
    assert client.post("/solve", json={"text": FIGS}).json()["answer"] == 5
    many = client.post("/solve", json={"texts": [FIGS, "", "小雨有8个苹果，吃了2个，还剩多少个？"]})
    assert [one["answer"] for one in many.json()["solutions"]] == [5, None, 6]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        ('{"text": "How many figs?"}', 422, "no numbers"),
        ('{"text": "\\ud800"}', 422, ""),
        ('{"text": 5}', 422, "text: Input should be a valid string"),
        ('{"txet": "a"}', 422, "txet"),
        ("{}", 422, "either text or texts"),
        ('{"text": "a", "texts": []}', 422, "either text or texts"),
        ("{", 422, "send JSON"),
        ("[]", 422, "send JSON"),
        ("", 422, "send JSON"),
        ("[" * 100_000, 400, "body"),
        (b"\xff\xfe\xfd", 400, "body"),
        ('{"texts": [' + '"a",' * MAX_ROWS + '"a"]}', 422, f"at most {MAX_ROWS}"),
        (" " * (MAX_REQUEST_BYTES + 1), 413, "bytes"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_bad_request_is_a_4xx_that_names_the_cause(client, content, status, cause):
    response = client.post("/solve", content=content, headers=JSON)
    assert response.status_code == status
    assert cause in response.text


def test_a_local_server_answers_only_to_its_own_names(client):
    assert client.get("/health", headers={"Host": "localhost:8000"}).status_code == 200
    assert client.get("/health", headers={"Host": "elsewhere.example"}).status_code == 400


@pytest.mark.parametrize("path", ["/solve", "/columns", "/check"])
@pytest.mark.parametrize(
    "headers", [{"Origin": "https://elsewhere.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_another_site_s_page_is_refused(client, path, headers):
    assert client.post(path, json={"text": FIGS}, headers=headers).status_code == 403


def test_clients_at_once_get_the_single_client_s_answers(client):
    def ask(count):
        return client.post("/solve", json={"text": FIGS.replace("8", str(count))}).json()

    with ThreadPoolExecutor(16) as threads:
        assert list(threads.map(ask, range(10, 42))) == [ask(count) for count in range(10, 42)]


def test_a_port_in_use_is_one_line(server):
    port = server.rstrip("/").rpartition(":")[2]
    result = subprocess.run([sys.executable, "-m", "hms_dgl", "serve", "--port", port], capture_output=True, text=True)
    assert result.stderr == f"error: cannot listen on 127.0.0.1, port {port}: Address already in use\n"
