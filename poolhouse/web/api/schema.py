"""What every route of the API has in common, added to the schema that ninja generates."""

from collections.abc import Iterator
from typing import Any, TypeVar

Schema = TypeVar("Schema", bound=dict[str, Any])

SHARED_NAMES = {
    "slug": "The campaign's name as it appears in its URL.",
    "run_id": "The run's `id`.",
    "job_id": "The job's `id`.",
    "limit": "The most items to return.",
    "offset": "How many items to skip.",
    "count": "The total number of items.",
    "items": "The items on this page.",
    "file": "The file, which may be compressed.",
    "replace": "Overwrite stored items that have the same id but different text.",
}
ERRORS = {
    400: "Refused. `detail` has the cause and the fix, and nothing was changed.",
    401: "No valid token.",
    404: "It does not exist, or you do not have access to it.",
    413: "The upload is too large.",
    422: "A field or parameter is missing, unknown or of the wrong type.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
    503: "The database is not answering. Try again.",
    507: "The server's disk is full.",
}
ERROR = {
    "type": "object",
    "required": ["detail"],
    "properties": {
        "detail": {
            "description": "A sentence; with 422, a list of errors, each with `loc` and `msg`.",
            "anyOf": [{"type": "string"}, {"type": "array", "items": {"type": "object"}}],
        }
    },
}


def completed(schema: Schema) -> Schema:
    models = schema["components"]["schemas"]
    models["Error"] = ERROR
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}}
    fields = [field for model in models.values() for field in model.get("properties", {}).items()]
    for _, operation in _operations(schema):
        for status, description in ERRORS.items():
            operation["responses"][status] = {"description": description, "content": content}
        fields += [(each["name"], each) for each in operation["parameters"]]
        fields += _form_fields(operation).items()
    for name, field in fields:
        if name in SHARED_NAMES:
            field.setdefault("description", SHARED_NAMES[name])
    return schema


def names_by_route(schema: dict[str, Any]) -> dict[tuple[str, str], tuple[set[str], set[str]]]:
    """By path and method: the names of the query parameters, and of the form's fields."""
    return {
        route: (
            {each["name"] for each in operation["parameters"] if each["in"] == "query"},
            set(_form_fields(operation)),
        )
        for route, operation in _operations(schema)
    }


def _operations(schema: dict[str, Any]) -> Iterator[tuple[tuple[str, str], dict[str, Any]]]:
    for path, methods in schema["paths"].items():
        yield from (((path, method), operation) for method, operation in methods.items())


def _form_fields(operation: dict[str, Any]) -> dict[str, Any]:
    form = operation.get("requestBody", {}).get("content", {}).get("multipart/form-data", {})
    return dict(form.get("schema", {}).get("properties", {}))
