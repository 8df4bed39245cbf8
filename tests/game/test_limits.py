import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from game import actions, limits
from game.players import new_token


class Time:
    now = 0.0

    def monotonic(self):
        return self.now


@pytest.fixture
def time(monkeypatch):
    monkeypatch.setattr(limits, "time", time := Time())
    for limit in vars(limits).values():
        if isinstance(limit, limits.Limit):
            limit._paid_at.clear()
    return time


def ask(visitor, text):
    return actions.perform(visitor, text, study="starter")


START = '{"action": "start", "consent": true}'


def test_two_hundred_people_behind_one_address_can_play(study, time):
    people = [actions.Visitor(new_token(), "198.51.100.1") for _ in range(200)]
    states = [ask(person, START) for person in people]
    for _ in range(4):
        time.now += 2  # far quicker than people answer
        for n, (person, (status, state)) in enumerate(zip(people, states, strict=True)):
            assert status == 200
            ask(
                person, f'{{"action": "guess", "round": "{state["round"]["id"]}", "guess": "real"}}'
            )
            states[n] = ask(person, f'{{"action": "next", "game": "{state["game"]}"}}')
    assert {(status, state["round"]["number"]) for status, state in states} == {(200, 5)}


@pytest.mark.parametrize("text", [START, '{"action": "rename", "name": "Spam"}'])
def test_a_script_is_stopped_whether_or_not_it_keeps_its_cookie(study, time, text):
    script = actions.Visitor(new_token(), "198.51.100.1")
    assert [ask(script, text)[0] for _ in range(1000)].count(200) == 10
    assert ask(actions.Visitor(new_token(), "198.51.100.1"), text)[0] == 200
    fresh = [ask(actions.Visitor(new_token(), "198.51.100.2"), text)[0] for _ in range(320)]
    assert fresh == [200] * 300 + [429] * 20
    time.now += 60
    assert ask(script, text)[0] == 200


def test_http_has_the_same_limits(study, time):
    client = Client(REMOTE_ADDR="198.51.100.1")
    client.get("/")
    assert [client.get("/api/studies/starter/data").status_code for _ in range(11)] == [
        200
    ] * 10 + [429]


def test_what_counts_as_one_address(settings):
    assert (
        limits.network_of("2001:db8::1")
        == limits.network_of("2001:db8::2:3")
        != limits.network_of("2001:db8:1::1")
    )
    assert limits.network_of("::ffff:198.51.100.1") == "198.51.100.1"
    assert limits.network_of("127.0.0.1") is None
    settings.PUBLIC_URL = "https://example.test"
    assert limits.network_of("127.0.0.1")


@given(st.lists(st.floats(0, 3), max_size=80))
def test_no_pattern_of_requests_beats_a_limit(pauses):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(limits, "time", time := Time())
        limit, allowed = limits.Limit(5, 30), 0
        for pause in pauses:
            time.now += pause
            allowed += limit.allows("someone")
    assert min(5, len(pauses)) <= allowed <= 5 + time.now / 2 + 1e-3
