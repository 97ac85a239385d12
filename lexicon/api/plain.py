"""Results as JSON: one shape for every interface."""

import dataclasses
from decimal import Decimal
from typing import Any

import orjson


def to_json(result: object, details: bool = False) -> bytes:
    """Fields marked as detail, such as the candidates of an explanation, are left out unless asked for."""

    def convert(value: Any) -> object:
        if dataclasses.is_dataclass(value):
            fields = (
                field for field in dataclasses.fields(value) if details or "detail" not in field.metadata
            )
            return {field.name: getattr(value, field.name) for field in fields}
        if isinstance(value, Decimal) and value.is_finite():
            return orjson.Fragment(str(value))
        if isinstance(value, bytes):
            return "\\x" + value.hex()
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return orjson.dumps(result, convert, orjson.OPT_PASSTHROUGH_DATACLASS | orjson.OPT_SERIALIZE_NUMPY)
