import pytest

GLOSSARY = """Host|A computer on a network that runs programs or serves other machines.
Containers|Processes that are packaged with their libraries and isolated by the operating system.
Container Image|A file from which containers are started.
Load Balancer|A server that spreads network requests over several machines.
Version Control|A system that records every change to source code.
Application Programming Interface (API)|The calls that one program offers to another.
Kubernetes|A system that schedules containers on a cluster of machines.
Cluster|A group of computers that work together as one system.
REST|A style of web service in which requests name resources.
C++|A compiled programming language.
__init__|The method that sets up a new object.
R&D|The work of inventing new software."""
SENSES = [
    ("bank.money", "bank", "noun", "a business that keeps money and gives loans"),
    ("bank.river", "bank", "noun", "the sloping land beside a river"),
    ("bank.tilt", "bank", "verb", "to tilt an aircraft while it turns"),
    ("river", "river", "noun", "a large natural stream of water"),
    ("find", "find", "verb", "to come upon after searching"),
    ("found", "found", "verb", "to set up a company or a town"),
]


@pytest.fixture
def glossary(dictionary):
    rows = (line.split("|") for line in GLOSSARY.splitlines())
    return dictionary([{"word": word, "gloss": gloss} for word, gloss in rows], name="glossary")


@pytest.fixture
def banks(dictionary):
    records = [dict(zip(("id", "word", "pos", "gloss"), sense, strict=True)) for sense in SENSES]
    return dictionary(records, name="banks")
