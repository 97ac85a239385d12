"""What can be checked without a Docker engine."""

import json
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]
SECRETS = {"LEXICON_PASSWORD": "p", "LEXICON_TOKEN": "t"}


def configured(program, **environment):
    command = [program, "--env-file", "/dev/null", "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)


def test_there_is_no_default_password_or_token(docker_compose):
    for name in SECRETS:
        refused = configured(docker_compose, **SECRETS | {name: ""})
        assert refused.returncode and name in refused.stderr


def test_the_services_are_on_loopback_and_the_database_has_what_it_needs(docker_compose):
    services = json.loads(configured(docker_compose, **SECRETS).stdout)["services"]
    assert {port["host_ip"] for service in services.values() for port in service["ports"]} == {"127.0.0.1"}
    db = services["db"]
    assert db["environment"]["POSTGRES_PASSWORD"] == "p"
    assert "pg_isready" in db["healthcheck"]["test"]
    assert int(db["shm_size"]) >= 1 << 30
    assert {volume["source"]: volume["target"] for volume in db["volumes"]}["data"] == "/var/lib/postgresql"


def test_the_image_copies_only_files_that_its_context_has():
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    copied = {source for line in lines if line.startswith("COPY") for source in line.split()[1:-1]}
    kept = {line[1:] for line in (ROOT / ".dockerignore").read_text().split() if line.startswith("!")}
    assert copied == kept and all((ROOT / source).exists() for source in copied)
