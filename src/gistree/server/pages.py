"""The front page and the reference page. Neither loads anything from another host."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from fastapi import FastAPI, Response

from gistree.render.html import asset
from gistree.render.text import markup

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def add_pages(app: FastAPI) -> None:
    def own(name: str) -> str:
        return (files("gistree.server") / "assets" / name).read_text(encoding="utf-8")

    def serve(path: str, content: str, media_type: str) -> None:
        async def page() -> Response:
            return Response(content, headers=_HEADERS, media_type=media_type)

        app.add_api_route(path, page, include_in_schema=False)

    reference = "".join(_reference(app.openapi()))
    serve("/", own("page.html"), "text/html")
    serve("/docs", own("reference.html").replace("<!-- routes -->", reference), "text/html")
    serve("/page.css", asset("view.css") + own("page.css"), "text/css")
    serve("/page.js", asset("view.js") + own("page.js"), "text/javascript")


def _reference(document: dict[str, Any]) -> Iterator[str]:
    """Each route of an OpenAPI document, with the fields of its row and its replies."""
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            yield f"<h2>{method.upper()} {path}</h2><p>{markup(route['description'])}</p><table>"
            if "requestBody" in route:
                body = route["requestBody"]["content"]["application/json"]["schema"]
                for name, field in body.get("anyOf", [body])[0]["properties"].items():
                    choices = f" One of: {', '.join(field['enum'])}." if "enum" in field else ""
                    yield f"<tr><th><code>{name}</code><td>{markup(field['description'] + choices)}"
            for status, reply in route["responses"].items():
                yield f'<tr class="reply"><th>{status}<td>{markup(reply["description"])}'
            yield "</table>"
