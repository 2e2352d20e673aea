"""A small FastAPI app, for OpenAPI 3.1 as a generator writes it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from typing import Annotated, Literal

from fastapi import FastAPI, HTTPException, Query
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from e2e.parts.processes import ROOT, free_port, listening

app = FastAPI(title="Library")


class Book(BaseModel):
    title: str = Field(min_length=1)
    form: Literal["paper", "audio"] = "paper"
    published: date | None = None
    tags: list[str] = []


books: list[Book] = []


@app.get("/books")
def list_books(tag: Annotated[list[str] | None, Query()] = None) -> list[Book]:
    return [book for book in books if set(tag or []) <= set(book.tags)]


@app.post("/books", status_code=201)
def add_book(book: Book) -> Book:
    books.append(book)
    return book


@app.get("/conformance/text", operation_id="test_simple_text", response_class=PlainTextResponse)
def simple_text() -> str:
    return "This is a simple text response for testing."


@app.get("/conformance/error", operation_id="test_error_handling")
def error() -> None:
    raise HTTPException(500, "This always fails.")


@contextmanager
def library() -> Iterator[str]:
    """Gives the address of a fresh one."""
    port = free_port()
    flags = ["--app-dir", str(ROOT), "--port", str(port), "--log-level", "warning"]
    with listening([sys.executable, "-m", "uvicorn", "e2e.parts.library:app", *flags], port):
        yield f"http://127.0.0.1:{port}"
