"""Inputs that are under every stated limit, and on which careless code is slow. Each takes a size."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
OK: Schema = {"200": {"description": "OK"}}
ANSWERED = "the-api-answered"
REFUSED = "was not run"


@dataclass
class Call:
    """One call of a tool whose one argument is `value`."""

    schema: Schema = field(default_factory=lambda: TEXT)
    value: object = "x"
    answer: str = json.dumps({"note": ANSWERED})
    expected: str = ANSWERED
    """Text that the result must have."""


def compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def openapi(paths: Schema, **schemas: Schema) -> str:
    info = {"title": "Heavy", "version": "1"}
    return compact({"openapi": "3.1.0", "info": info, "paths": paths, "components": {"schemas": schemas}})


def json_body(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}


def array(items: Schema, **rules: object) -> Schema:
    return {"type": "array", "items": items, **rules}


def record(fields: int, **rules: object) -> Schema:
    properties = {f"field_{word(number)}": TEXT for number in range(fields)}
    return {"type": "object", "properties": properties, **rules}


def word(number: int) -> str:
    """A name with no digits, which would make it look like an id."""
    return "".join("bcdfghklmn"[int(digit)] for digit in f"{number:05}") + "a"


def maps_keyed_by_date(days: int) -> Call:
    dates = [str(date(1950, 1, 1) + timedelta(days=number)) for number in range(days)]
    series = {name: dict.fromkeys(dates, 1.5) for name in ("opening", "closing")}
    return Call(answer=compact({"note": ANSWERED, **series}))


def repeated_token(repeats: int) -> Call:
    return Call(answer=compact({"note": ANSWERED, "log": "token=(" * repeats}))


def wrong_choices(items: int) -> Call:
    choices = [f"choice_{word(number)}" for number in range(60)]
    return Call(array({"enum": choices}), ["x"] * items, expected=REFUSED)


def integer_choices(items: int) -> Call:
    return Call(array({"type": "integer", "enum": list(range(500))}), [499] * items)


def unknown_fields(fields: int) -> Call:
    return Call(record(200), {f"q{number}": 1 for number in range(fields)})


def look_ahead_mismatch(length: int) -> Call:
    schema = {"type": "string", "pattern": r"(?=.*\d)(?=.*[A-Z]).{8,}"}
    return Call(schema, "a" * length, expected=REFUSED)


def look_ahead_match(length: int) -> Call:
    return Call({"type": "string", "pattern": r"^(?:(?!\.\.).)*$"}, "a" * length)


def unique_records(items: int) -> Call:
    return Call(array(record(200), uniqueItems=True), [{"field_bbbbba": str(at)} for at in range(items)])


def many_branches(items: int) -> Call:
    branches = [record(5, required=[f"kind_{number}"]) for number in range(40)]
    return Call(array({"oneOf": branches}), [{"kind_39": 1}] * items)


def things_under_one_id(operations: int) -> str:
    parameters = [{"name": "id", "in": "path", "required": True, "schema": TEXT}]
    operation = {"get": {"parameters": parameters, "responses": OK}}
    return openapi({f"/things/{{id}}/{word(number)}": operation for number in range(operations)})


def shared_body(operations: int, fields: int) -> str:
    body = json_body({"$ref": "#/components/schemas/Shared"})
    operation = {"post": {"requestBody": body, "responses": OK}}
    return openapi({f"/{word(number)}": operation for number in range(operations)}, Shared=record(fields))


def many_parameters(count: int) -> str:
    parameters = [{"name": word(number), "in": "query", "schema": TEXT} for number in range(count)]
    return openapi({"/things": {"get": {"parameters": parameters, "responses": OK}}})


def colliding_names(operations: int) -> str:
    operation = {"get": {"operationId": "list", "responses": OK}}
    return openapi({f"/v{number}/things": operation for number in range(operations)})


def endpoints(count: int) -> list[tuple[str, str]]:
    """A list, a create, a get and a delete for each thing."""
    forms = [("GET", "/{}s"), ("POST", "/{}s"), ("GET", "/{}s/:id"), ("DELETE", "/{}s/:id")]
    return [(method, path.format(word(thing))) for thing in range(count // 4) for method, path in forms]


def postman(count: int) -> str:
    items = [
        {"name": f"{method} {path}", "request": {"method": method, "url": f"https://api.example.com{path}"}}
        for method, path in endpoints(count)
    ]
    return compact({"info": {"name": "Heavy", "schema": "v2.1.0"}, "item": items})


def markdown(count: int) -> str:
    section = "## Endpoint {}\n\n`{} {}`\n\n| Name | Type |\n|---|---|\n| state | string |\n\n"
    sections = (section.format(at, method, path) for at, (method, path) in enumerate(endpoints(count)))
    return "# Heavy\n\n" + "".join(sections)


def recording(count: int) -> str:
    def entry(number: int) -> Schema:
        content = {"mimeType": "application/json", "text": compact({"id": number, word(number): 1})}
        path = f"{number}/{word(number % 50)}" if number % 2 else "newest"
        request = {"method": "GET", "url": f"https://api.example.com/things/{path}"}
        return {"request": request, "response": {"status": 200, "content": content}}

    return compact({"log": {"entries": [entry(number) for number in range(count)]}})


# Each has the smaller size. Ten times that is still under the limits on arguments, answers and sources.
CALLS: dict[str, tuple[Callable[[int], Call], int]] = {
    "answer: two maps keyed by date": (maps_keyed_by_date, 2_900),
    "answer: token=( repeated": (repeated_token, 14_000),
    "arguments: wrong items for an enum of 60": (wrong_choices, 24_700),
    "arguments: valid items for an integer enum of 500": (integer_choices, 25_000),
    "arguments: unknown fields": (unknown_fields, 3_000),
    "arguments: look-ahead, no match": (look_ahead_mismatch, 80_000),
    "arguments: look-ahead, a long match": (look_ahead_match, 80_000),
    "arguments: unique records of a wide schema": (unique_records, 4_000),
    "arguments: a oneOf of 40 branches": (many_branches, 500),
}
SOURCES: dict[str, tuple[Callable[[int], str], int]] = {
    "source: operations under one /things/{id}/": (things_under_one_id, 2_000),
    "source: operations that share a body of 1,000 fields": (lambda size: shared_body(size, 1_000), 1_000),
    "source: as many operations as fields in their body": (lambda size: shared_body(size, size), 300),
    "source: Postman": (postman, 2_000),
    "source: Markdown": (markdown, 2_000),
    "source: HAR": (recording, 2_000),
    "source: parameters of one operation": (many_parameters, 2_000),
    "source: operations with one name": (colliding_names, 2_000),
}
