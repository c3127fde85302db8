"""The schemas that several parts of the API share."""

from typing import Any

from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import ConfigDict, field_validator


class Body(Schema):
    """What a caller sends. A misspelt field is an error, not a default."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    @field_validator("*")
    @classmethod
    def storable(cls, value: Any) -> Any:
        text = "".join([*value, *value.values()]) if isinstance(value, dict) else value
        if isinstance(text, str) and (
            "\0" in text or text.encode(errors="ignore").decode() != text
        ):
            raise ValueError("text cannot hold NUL or half a surrogate pair")
        return value


class Paged(LimitOffsetPagination):
    class Input(LimitOffsetPagination.Input):
        # A database fails on an offset that does not fit its integers.
        offset: int = Field(0, ge=0, le=10**12)


class OutcomeOut(Schema):
    subject: str = Field(description="The file or run.")
    result: str = Field(description="What was stored from it.")
    notes: list[str] = Field(description="Warnings and other remarks.")
    errors: list[str] = Field(description="Why it was not stored.")


class ReportOut(Schema):
    summary: str = Field(description="What was done, in a sentence.")
    notes: list[str] = Field(description="Warnings and other remarks.")
    outcomes: list[OutcomeOut] = Field(description="One for each file or run.")
