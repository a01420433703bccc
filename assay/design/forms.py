"""Forms: pydantic models that check a TOML table or the flags, with errors in plain words.

`takes`, `between` and the types at the end of the file annotate a form's keys.
"""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    WrapValidator,
    model_validator,
)

from sim.errors import InputError, unknown
from sim.games import find_game

Validator = Callable[[Any], Any]


class FormError(InputError):
    """The mistakes in a form. The message is the first, and `faults` has them all."""

    def __init__(self, *faults: str) -> None:
        super().__init__(faults[0])
        self.faults = faults


class Form(BaseModel):
    """The keys of a TOML table, or of the flags, with the values that each takes."""

    model_config = ConfigDict(strict=True, frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def read(cls, table: dict[str, Any], folder: Path = Path(), subject: str = "{}") -> Self:
        """Check a table. File names in it are relative to `folder`.

        `subject` is how messages refer to a key, with {} for the key's name.
        """
        context = {"folder": folder, "subject": subject, "game": table.get("game")}
        with _in_our_words():
            return cls.model_validate(table, context=context)

    def has(self, key: str) -> bool:
        """Whether the key was given, and is not just at its default."""
        return key in self.model_fields_set

    @model_validator(mode="wrap")
    @classmethod
    def _explained(cls, table: Any, validate: Validator, info: ValidationInfo[Any]) -> Any:
        """Validate, and word any errors here, where the form's keys are known for suggestions."""
        if not isinstance(table, dict):
            return validate(table)
        # Where there is a [set], a stray key may be an option of the table's game, or the file's.
        game = table.get("game", info.context["game"]) if "set" in cls.model_fields else None
        folder = info.context["folder"]
        options = find_game(game, folder).options.model_fields if isinstance(game, str) else {}
        with _in_our_words(list(cls.model_fields), options):
            return validate(table)


def checked(name: str, value: Any, kind: Any) -> Any:
    """Check a single value against the annotated type `kind`, and return it. Errors use `name`."""
    with _in_our_words():
        adapter = TypeAdapter(kind, config=ConfigDict(strict=True))
        return adapter.validate_python(value, context={"subject": name})


@contextmanager
def _in_our_words(keys: Sequence[str] = (), options: Container[str] = ()) -> Iterator[None]:
    """Turn pydantic's error into ours. Unknown keys come first, as they may explain the rest."""
    try:
        yield
    except ValidationError as error:
        of_keys: list[str] = []
        of_values: list[str] = []
        for fault in error.errors():
            if fault["type"] != "extra_forbidden":
                cause = fault["ctx"]["error"]
                of_values += cause.faults if isinstance(cause, FormError) else [str(cause)]
            elif (key := str(fault["loc"][-1])) in options:
                of_keys.append(f"'{key}' is an option of the game, so it belongs under [set].")
            else:
                of_keys.append(str(unknown("key", key, keys)))
        raise FormError(*of_keys, *of_values) from None


@contextmanager
def naming(file: str | Path) -> Iterator[None]:
    """Put the file's name before each input error that the block raises."""
    try:
        yield
    except InputError as error:
        faults = error.faults if isinstance(error, FormError) else [str(error)]
        raise FormError(*(f"{file}: {fault}" for fault in faults)) from None


def takes(words: str, name: str = "") -> WrapValidator:
    """An annotation that reports a wrong type or range, and says in `words` what the key takes."""

    def check(value: Any, validate: Validator, info: ValidationInfo[Any]) -> Any:
        value = plain(value)
        try:
            return validate(value)
        except ValidationError as error:
            fault = error.errors()[0]["type"]
            if fault == "value_error":  # of a part within, which has words of its own
                raise
        subject = name or info.context["subject"].format(info.field_name)
        quoted = ", without quotes" if fault == "int_type" and str(value).isdigit() else ""
        raise InputError(f"{subject} cannot be '{value}'. It takes {words}{quoted}.")

    return WrapValidator(check)


def between(low: int, high: int, name: str = "") -> tuple[Any, ...]:
    """The annotations for a whole number from `low` to `high`, which may be written as 1e6."""
    words = f"a whole number from {low:,} to {high:,}"
    return Field(ge=low, le=high), takes(words, name), BeforeValidator(_as_integer)


def plain(value: Any) -> Any:
    """A notebook's value (a numpy number, a tuple, a path) as a study would hold it."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return str(value) if hasattr(value, "__fspath__") else value


def _as_integer(value: Any) -> Any:
    value = plain(value)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _as_share(value: Any) -> Any:
    is_percentage = isinstance(value, str) and re.fullmatch(r"\d*\.?\d+ ?%", value)
    return float(value.rstrip("% ")) / 100 if is_percentage else value


OR_PERCENTAGE = BeforeValidator(_as_share)

TextKey = Annotated[str, takes("text in quotes")]
Switch = Annotated[bool, takes("true or false")]
AnyTable = Annotated[dict[Any, Any], takes("a table")]
Positive = Annotated[float, Field(gt=0, lt=1e9), OR_PERCENTAGE, takes("a number above 0")]
