"""Errors that a user can act on."""

import re
import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from importlib.util import find_spec

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_TRAIN_MODULES = ("torch", "transformers", "datasets", "accelerate", "onnx", "sklearn", "nltk", "gensim", "h5py")


class HierdocError(Exception):
    """Bad input. The message names the file and the cause, and is shown without a traceback."""


class PasswordError(HierdocError):
    """A PDF needs a password, or another one."""


class HierdocWarning(UserWarning):
    """Something in the input that the user should know of, though the work can go on."""


def warn(message: str) -> None:
    warnings.warn(message, HierdocWarning, stacklevel=2)


def require_train_extra(purpose: str) -> None:
    if not all(find_spec(module) for module in _TRAIN_MODULES):
        raise HierdocError(
            f'{purpose} needs the training libraries. In the hierdoc checkout, run: pip install ".[train]"'
        )


def suggest(wrong: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest choice, or else all of them."""
    known = sorted(choices)
    if nearest := get_close_matches(wrong, known, n=1):
        return f"did you mean '{nearest[0]}'?"
    return f"choose from: {', '.join(known)}" if known else "there are none to choose from"


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would act on."""
    return _CONTROL.sub(" ", text)


def first_line(error: BaseException) -> str:
    """A library's error, cut to what fits in one of ours."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__)
