"""Which stretches of a document are mentions."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lexicon


def found(d, text, **options):
    mentions = d.annotate(text, min_score=0, encoder="none", **options)
    assert all(text[m.start : m.end] == m.text for m in mentions)
    return [m.text for m in mentions]


def test_forms_phrases_and_abbreviations_are_found_longest_first(glossary):
    cases = {
        "😀 Two load balancers share one container image.": ["load balancers", "container image"],
        "The load-balancer's APIs run in a container.": ["load-balancer's", "APIs", "container"],
        "An application programming interface (API), or load\r\nbalancer": [
            "application programming interface (API)",
            "load\r\nbalancer",
        ],
        "Access control needs no balancer, and no interface.": [],
        "Check the version. Control it, then load\n\nbalancer, load, balancer": [],
        "C++ is not C, __init__ is not init, and R&D is not D.": ["C++", "__init__", "R&D"],
        "See https://example.org/host/cluster or write to host@example.org.": [],
        "": [],
    }
    assert {text: found(glossary, text) for text in cases} == cases


def test_a_glossarys_synonyms_are_its_terms_other_names(db):
    records = [
        {
            "term": "resource locator",
            "synonyms": "web address; link",
            "definition": "It says where a page is.",
        },
        {"term": "web crawler", "synonyms": "spider", "definition": "A program that fetches pages."},
        {"term": "spider", "definition": "A chart with an axis for each measure."},
        {"term": "log entry", "definition": "Record"},
    ]
    terms = db.import_records(records, "terms", lang="en")
    text = "Two web addresses, a link, a spider, a record, a crawler and the web, address unknown."
    for times in 1, 500:  # a long text is read from the packed wordforms
        mentions = terms.annotate("\n\n".join([text] * times), min_score=0, encoder="none")
        assert [(m.text, m.word, m.alternatives) for m in mentions] == times * [
            ("web addresses", "resource locator", []),
            ("link", "resource locator", []),
            ("spider", "spider", []),
        ]


def test_stop_words_are_no_mentions_unless_written_as_acronyms(dictionary):
    d = dictionary(["IT", "a", "in", "U.S.", "has-been", "A-list", "list"])
    assert found(d, "Make a list of the A-list.") == ["list", "A-list"]
    assert found(d, "It has been in a mess, says IT in the U.S. today.") == ["IT", "U.S."]


def test_arabic_is_found_through_clitics(dictionary):
    d = dictionary(["كِتَاب", "مَدْرَسَة", "غدة نخامية"], lang="ar")
    mentions = d.annotate("ذهب بكتابه إلى المدرسة، وقرأ عن الغدة النخامية.", min_score=0, encoder="none")
    assert [(m.text, m.word) for m in mentions] == [
        ("بكتابه", "كِتَاب"),
        ("المدرسة", "مَدْرَسَة"),
        ("الغدة النخامية", "غدة نخامية"),
    ]


MARKDOWN = """---
title: host
---
# Kubernetes

Run `host cluster` on a **load balancer**, as [the API](docs/cluster.md "host") says. <img alt="host">

```sh
host --cluster
```

    host indented

- load
- balancer, _cluster_ and ``a ` host``

> container
> image

[host]: https://example.org/cluster
"""
HTML = """<!DOCTYPE html><html><head><style>.host {}</style><script>if (a<b) host()</script></head>
<body class="host" title='a > cluster'><!-- host --><h1>Kubernetes</h1>
<p>R&amp;D uses a <b>load</b>

balancer<sup>1</sup>, <code>host <i>cluster</i></code> and&nbsp;<a href="/host">APIs</a>.
<ul><li>load</li><li>balancer</li></ul><pre>host</pre></body></html>"""


@pytest.mark.parametrize("is_named", [True, False])
def test_code_and_tags_are_left_alone(glossary, is_named):
    in_markdown = ["Kubernetes", "load balancer", "API", "cluster", "container\n> image"]
    assert found(glossary, MARKDOWN, format="markdown" if is_named else None) == in_markdown
    in_html = ["Kubernetes", "R&amp;D", "load</b>\n\nbalancer", "APIs"]
    assert found(glossary, HTML, format="html" if is_named else None) == in_html
    assert found(glossary, "`host` <b>", format="text") == ["host"]


PIECES = [
    *"`*_[]()<>&;\\\n\r .#-😀",
    "host",
    "load balancer",
    "<b>",
    "</b>",
    "<code>",
    "&amp;",
    "R",
    "D",
    "__init__",
    "::",
    ".. ",
]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.sampled_from(["text", "markdown", "html", "rst"]),
)
def test_mentions_are_in_order_and_apart(glossary, text, format):
    mentions = glossary.annotate(text, format=format, min_score=0, encoder="none")
    places = [0, *(place for m in mentions for place in (m.start, m.end)), len(text)]
    assert places == sorted(places)
    assert all(m.start < m.end for m in mentions)


def test_a_long_text_keeps_its_offsets(glossary):
    line = "Kubernetes feeds the load balancer " + "and so on " * 20 + "again. "
    mentions = glossary.annotate(line * 3_000, method="first", encoder="none")
    assert [m.start for m in mentions] == [n * len(line) + at for n in range(3_000) for at in (0, 21)]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"text": "a" * 10_000_001}, "limit of 10,000,000 characters"),
        ({"text": b"host"}, "must be text"),
        ({"format": "pdf"}, "text, markdown, html"),
        ({"method": "lesk"}, "context, first, maxids"),
        ({"min_score": 2}, "from 0 to 1"),
        ({"space": "v"}, "Only maxids"),
        ({"spans": [(0, 9, "host", None)]}, "Span 1: 0 to 9"),
        ({"spans": ["host"]}, "a span is"),
    ],
)
def test_bad_arguments_are_refused(glossary, arguments, cause):
    with pytest.raises(lexicon.InputError, match=cause):
        glossary.annotate(**{"text": "host"} | arguments)


def test_a_hyphen_may_part_a_word_that_the_glossary_closes_up(dictionary):
    d = dictionary(["autoscaling", "microservice", "service", "load balancer"])
    text = "Auto-scaling of micro-services, a well-known self-service load-balancer; micro - service"
    assert [(m.text, m.word) for m in d.annotate(text, method="first", encoder="none")] == [
        ("Auto-scaling", "autoscaling"),
        ("micro-services", "microservice"),
        ("service", "service"),
        ("load-balancer", "load balancer"),
        ("service", "service"),
    ]


def test_a_part_of_a_name_or_a_path_is_no_mention(dictionary):
    d = dictionary(["JS", "API", "HTTP", "host", "Vue.js", "max_age", "/etc/hosts", "DNS", "DN"])
    cases = {
        "Node.js, api.example.com, $API_KEY and host_name": [],
        "Edit src/api/main.py, host/a.txt, ./api/run, /srv/host/ or '@theme/api'.": [],
        "Vue.js reads max_age in /etc/hosts.": ["Vue.js", "max_age", "/etc/hosts"],
        "An HTTP/JS API.The _host_ is an api/host.": ["HTTP", "JS", "API", "host", "api", "host"],
        "HTTPS and APIs": ["APIs"],
    }
    assert {text: found(d, text, format="text") for text in cases} == cases
    assert [(m.word, m.alternatives) for m in d.annotate("DNS", encoder="none")] == [("DNS", [])]


RST = """.. _host:

The ``host`` and :func:`cluster` of `Kubernetes <host>`_, a :term:`container`.

.. code-block:: sh

   host --cluster

.. note:: Mind the API.

   Start the ``host`` of the load balancer::

      host start

   Then REST.

>>> host
"""


def test_code_is_left_alone_in_restructuredtext_and_templates(glossary):
    assert found(glossary, RST, format="rst") == ["Kubernetes", "container", "API", "load balancer", "REST"]
    assert found(glossary, "host\n" + ":" * 5_000, format="rst") == ["host"]
    page = "import Host from 'cluster';\n\n{% include host %} Kubernetes"
    assert found(glossary, page, format="markdown") == ["Kubernetes"]
