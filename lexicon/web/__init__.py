"""The HTTP API, Datamuse's API and the page: parse, call the API, present."""
