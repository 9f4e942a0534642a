"""Tables in databases, through SQLAlchemy."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
import pyarrow as pa
from pydantic import ConfigDict, Field, field_validator, model_validator

from workbench import Context, InputError, PipelineError, WorkbenchError, tables
from workbench.wording import quoted, suggestion
from workbench_plugins.loaders import database_url
from workbench_plugins.loaders.cells import as_texts
from workbench_plugins.loaders.table_loader import Part, TableLoader, used_names

if TYPE_CHECKING:
    from sqlalchemy import Connection, CursorResult, Engine

_READING = re.compile(r"(?is)(?:[\s(]|--[^\n]*\n|/\*.*?\*/)*+(?:select|with|values)\b")
_ROWS_AT_ONCE = 250  # So few that they are gone before the garbage collector would walk them.


class Sql(TableLoader):
    """Read a table, a view or the rows of a query from a database. Nothing is committed."""

    model_config = ConfigDict(hide_input_in_errors=True)

    name: ClassVar[str] = "sql"
    example: ClassVar = {"url": "sqlite:///shop.db", "table": "orders"}
    url: str | None = Field(default=None, repr=False)
    """SQLAlchemy's URL, such as `sqlite:///shop.db` or `postgresql://user@host/shop`."""
    url_env: str | None = None
    """The environment variable that holds the URL, which keeps a password out of the pipeline."""
    table: str | None = None
    """A table or a view, as `name` or `schema.name`."""
    query: str | None = None
    """A SELECT statement, in place of `table`."""

    _folder: Path = Path()

    def model_post_init(self, context: Any, /) -> None:
        self._folder = context["folder"] if context else Path()

    @classmethod
    def redacted(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        url = options.get("url")
        return {**options, "url": database_url.shown(str(url))} if url else options

    @field_validator("url", "url_env", mode="before")
    @classmethod
    def _is_text(cls, value: Any) -> Any:
        if not isinstance(value, str | None):  # The usual complaint would quote the value.
            raise ValueError("write it as text, in quotes.")
        return value

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if (self.url is None) == (self.url_env is None):
            raise ValueError("give either `url` or `url_env`.")
        if self.url_env is not None and not self.url_env.isidentifier():
            raise ValueError("`url_env` is the name of a variable, like SHOP_URL, without a $.")
        if (self.table is None) == (self.query is None):
            raise ValueError("give either `table` or `query`.")
        # Some databases commit a CREATE or a DROP by themselves.
        if self.query is not None and not _READING.match(self.query):
            raise ValueError("`query` may only read: start it with SELECT or WITH.")
        return self

    def _url(self) -> str:
        return (self.url or os.environ.get(self.url_env or "", "")).strip()

    def paths(self) -> list[Path]:
        file = database_url.sqlite_file(self._url())
        return [self._folder / file] if file else []

    def parts(self, context: Context) -> list[Part]:
        url = self._url()
        if self.url_env and not url:
            raise PipelineError(f"the environment variable {quoted(self.url_env)} is not set.")
        if not database_url.is_well_formed(url):
            raise PipelineError(
                "the URL should be like sqlite:///shop.db or postgresql://user:PASSWORD@host/shop. "
                "In a name or a password, write @ as %40 and ? as %3F."
            )
        try:
            with self._engine(url).connect() as connection:  # Closing it rolls back.
                return [self._read(connection, context)]
        except (WorkbenchError, MemoryError):
            raise
        except ImportError as error:
            package = "mining-workbench[sql]" if error.name == "sqlalchemy" else None
            advice = f"Run: pip install '{package}'" if package else "Install this driver."
            reason = f"the module {quoted(error.name)} is not installed. {advice}"
        except Exception as error:
            reason = database_url.scrubbed(str(getattr(error, "orig", error)).strip(), url)
        # Raised out here it has no cause, whose text a traceback would show.
        raise InputError(f"cannot read {database_url.shown(url)}: {reason}")

    def _engine(self, url: str) -> "Engine":
        import sqlite3

        from sqlalchemy import NullPool, create_engine

        if not (files := self.paths()):
            reading = {"postgresql_readonly": True}
            return create_engine(url, poolclass=NullPool, execution_options=reading)
        if not files[0].is_file():
            raise InputError("there is no such database file.", where=str(files[0]))
        read_only = f"{files[0].resolve().as_uri()}?mode=ro"
        return create_engine(
            "sqlite://", poolclass=NullPool, creator=lambda: sqlite3.connect(read_only, uri=True)
        )

    def _read(self, connection: "Connection", context: Context) -> Part:
        source = self.table or "the query"
        if self.query is None:
            header, result = _select(connection, source, context)
        else:
            # As it is written: neither :name nor % stands for a parameter.
            result = connection.exec_driver_sql(self.query, None, {"no_parameters": True})
            header = list(result.keys())
        used = set(used_names(header, context, source))
        values: dict[str, list[Any]] = {name: [] for name in header if name in used}
        names, rows = list(result.keys()), 0
        for batch in result.partitions(_ROWS_AT_ONCE):
            for name, column in zip(names, zip(*batch, strict=True), strict=True):
                if name in used:
                    values[name] += column
            rows += len(batch)
            context.progress("reading rows", rows, rows + _ROWS_AT_ONCE)
        cells = pa.table({name: self._texts(name, column) for name, column in values.items()})
        return Part(source, cells, np.arange(1, rows + 1), header)

    def _texts(self, name: str, values: Sequence[Any]) -> pa.Array:
        if set(map(type, values)) & {list, dict}:
            raise InputError(f"column {quoted(name)} holds arrays. Unnest it in `query`.")
        return as_texts(values, self.decimal, _text_of)


def _text_of(value: object) -> str | None:
    return value.hex() if isinstance(value, bytes | memoryview) else tables.text_of(value)


def _select(
    connection: "Connection", table: str, context: Context
) -> tuple[list[str], "CursorResult[Any]"]:
    """All the names of a table's columns, and the rows of those that are used."""
    import sqlalchemy

    inspector = sqlalchemy.inspect(connection)
    schema, name = None, table
    if "." in table and not inspector.has_table(table):
        schema, _, name = table.rpartition(".")
    if not inspector.has_table(name, schema):
        known = inspector.get_table_names() + inspector.get_view_names()
        raise InputError(f"the database has no table {quoted(table)}. {suggestion(table, known)}")
    header = [column["name"] for column in inspector.get_columns(name, schema)]
    columns: list[Any] = list(map(sqlalchemy.column, used_names(header, context, table)))
    source = sqlalchemy.table(name, *columns, schema=schema)
    return header, connection.execute(sqlalchemy.select(source))
