"""The JSON routes as a page, drawn from their OpenAPI specification."""

import json
from collections import defaultdict
from typing import Any

from flask import current_app, render_template, request

from api.blueprints import page_blueprint

routes = page_blueprint("reference")

Json = dict[str, Any]


@routes.get("/api/docs")
def api() -> str:
    spec: Json = current_app.spec  # type: ignore[attr-defined]
    schemas = spec["components"]["schemas"]
    groups = defaultdict(list)
    for path, methods in sorted(spec["paths"].items()):
        for method, operation in methods.items():
            groups[operation["tags"][0]].append(
                _operation(method.upper(), path, operation, schemas)
            )
    shapes = {name: _fields(schema) for name, schema in sorted(schemas.items())}
    return render_template("docs/api.html", groups=groups, shapes=shapes)


def _operation(method: str, path: str, operation: Json, schemas: Json) -> Json:
    fields = [
        _field(each["name"], each["schema"] | each, each.get("required", False), each["in"])
        for each in operation.get("parameters", ())
    ]
    security = operation.get("security") or [{}]
    needs_token = {} not in security
    command = ["curl", *[f"-X {method}"] * (method != "GET"), f"{request.host_url[:-1]}{path}"]
    command += ['-H "Authorization: Bearer $TOKEN"'] * needs_token
    for kind, content in operation.get("requestBody", {}).get("content", {}).items():
        body = schemas.get(_named(content["schema"]), content["schema"])
        fields += _fields(body, "JSON" if "json" in kind else "form")
        needed = body.get("required", ())
        if "json" in kind:
            command.append(f"-d '{json.dumps(dict.fromkeys(needed, '…'), ensure_ascii=False)}'")
        else:
            command += [f"-F {name}={'@' * (name == 'file')}…" for name in needed]
    answers = [
        {"status": status, "about": answer.get("description", ""), "shape": _shape_of(answer)}
        for status, answer in sorted(operation["responses"].items())
    ]
    return {
        "method": method,
        "path": path,
        "summary": operation.get("summary", ""),
        "token": "needs a token" if needs_token else "takes a token" if any(security) else "",
        "fields": fields,
        "answers": answers,
        "command": " ".join(command),
    }


def _fields(schema: Json, place: str = "") -> list[Json]:
    return [
        _field(name, about, name in schema.get("required", ()), place)
        for name, about in schema.get("properties", {}).items()
    ]


def _field(name: str, schema: Json, required: bool, place: str) -> Json:
    default = schema.get("default")
    return {
        "name": name,
        "kind": _kind(schema),
        "shape": _named(schema),
        "required": required,
        "place": place,
        "about": schema.get("description", ""),
        "default": None if default in (None, "", {}) else json.dumps(default),
    }


def _kind(schema: Json) -> str:
    if "$ref" in schema:
        return _named(schema).rpartition(".")[2]
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "anyOf" in schema:
        return " | ".join(map(_kind, schema["anyOf"]))
    if "items" in schema:
        return f"list of {_kind(schema['items'])}"
    return "file" if schema.get("format") == "binary" else str(schema.get("type", "any"))


def _named(schema: Json) -> str:
    """The name of the schema that this one refers to: directly, in a union or as a list's item."""
    if "$ref" in schema:
        return str(schema["$ref"].rpartition("/")[2])
    inner = [schema["items"]] if "items" in schema else schema.get("anyOf", ())
    return next(filter(None, map(_named, inner)), "")


def _shape_of(answer: Json) -> str:
    return next((_named(each.get("schema", {})) for each in answer.get("content", {}).values()), "")
