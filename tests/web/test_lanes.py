import asyncio
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest

from lexicon.web.lanes import Lane

WAITING = (
    "select count(*) from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'"
)


def until_waiting(url, statements):
    with psycopg.connect(url, autocommit=True) as watcher:
        deadline = time.monotonic() + 60
        while watcher.execute(WAITING).fetchall() != [(statements,)]:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_a_call_that_timed_out_in_the_queue_is_never_made():
    lane, gate, calls = Lane(1, seconds=0.05), threading.Event(), []

    async def ask():
        waiting = lane.run(gate.wait), lane.run(lambda: calls.append("a"))
        return await asyncio.gather(*waiting, return_exceptions=True)

    outcomes = asyncio.run(ask())
    gate.set()
    lane._pool.shutdown()
    assert [type(outcome) for outcome in outcomes] == [TimeoutError] * 2 and calls == []


def test_a_statement_that_begins_after_the_timeout_is_cancelled_too(db):
    lane, gate = Lane(1, seconds=0.5), threading.Event()
    with pytest.raises(TimeoutError):
        asyncio.run(lane.run(lambda: gate.wait() and db.sql("select pg_sleep(3600)")))
    gate.set()
    assert lane._pool.submit(db.sql, "select 1 from pg_sleep(0.5)").result(60) == [(1,)]


def test_stuck_requests_do_not_hold_up_health_and_are_cancelled_at_their_timeout(
    serve, url, dictionary, pets
):
    dictionary(pets)
    site = serve(url, "--no-fit")
    with ThreadPoolExecutor(2) as pool, psycopg.connect(url) as rival:
        rival.execute("lock table lexicon.dictionary")
        stuck = [pool.submit(site.refusal, 503, "api/lookup", word="cat") for _ in range(2)]
        until_waiting(url, 2)
        assert site.ask("health") == {"status": "ok"} and not any(request.done() for request in stuck)
        assert all("too busy" in request.result() for request in stuck)
        until_waiting(url, 0)
    assert site.ask("api/lookup", word="cat")[0]["id"] == "en.5"
