import pytest


@pytest.mark.parametrize(
    ("method", "path", "name"),
    [
        ("GET", "api/lookup?word=cat&dictionary=ar&dictionary=en", "dictionary"),
        ("GET", "api/lookup?word=cat&word=dog", "word"),
        ("GET", "words?sp=c*&v=ar&v=en", "v"),
        ("POST", "api/predict?dictionary=ar&dictionary=en", "dictionary"),
    ],
)
def test_a_parameter_that_takes_one_value_is_refused_twice(site, method, path, name):
    response = site.request(method, path, json={"gloss": "a cat"} if method == "POST" else None)
    assert response.status_code == 400 and f"`{name}` is given more than once" in response.json()["error"]


def test_a_parameter_that_is_a_list_may_be_repeated(site):
    assert [found["word"] for found in site.ask("words", sp=["c*", "??t"])] == ["cat"]


def test_a_field_of_the_body_is_refused_twice(site):
    body, headers = '{"gloss": "a cat", "gloss": "a dog"}', {"Content-Type": "application/json"}
    response = site.post("api/predict", data=body, headers=headers)
    assert response.status_code == 400 and "`gloss` is given more than once" in response.json()["error"]
