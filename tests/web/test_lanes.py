import asyncio
import threading

from lexicon import InputError
from lexicon.web.lanes import Lane


def test_calls_that_wait_become_one_call_for_each_key_and_a_bad_text_fails_alone():
    lane, gate, calls = Lane(1, seconds=60), threading.Event(), []

    def upper(texts):
        calls.append(texts)
        if "" in texts:
            raise InputError("empty")
        return [text.upper() for text in texts]

    async def ask():
        asked = [(1, "a"), (2, "b"), (1, "c"), (2, "")]
        waiting = [lane.run(gate.wait), *(lane.run_together(key, upper, text) for key, text in asked)]
        outcomes = asyncio.gather(*waiting, return_exceptions=True)
        await asyncio.sleep(0)
        gate.set()
        return await outcomes

    *answers, error = asyncio.run(ask())[1:]
    assert answers == ["A", "B", "C"] and isinstance(error, InputError)
    assert calls == [["a", "c"], ["b", ""], ["b"], [""]]


def test_a_call_that_timed_out_in_the_queue_is_never_made():
    lane, gate, calls = Lane(1, seconds=0.05), threading.Event(), []

    async def ask():
        waiting = lane.run(gate.wait), lane.run_together(1, calls.append, "a")
        return await asyncio.gather(*waiting, return_exceptions=True)

    outcomes = asyncio.run(ask())
    gate.set()
    lane._pool.shutdown()
    assert [type(outcome) for outcome in outcomes] == [TimeoutError] * 2 and calls == []
