"""Attributes that are worked out on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):  # noqa: N801 - a decorator
    """`functools.cached_property` without the lock that makes it slow in Python 3.11."""

    def __init__(self, work: Callable[[Any], T]) -> None:
        self._work, self.__doc__ = work, work.__doc__

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name
        self._frozen = any("__setattr__" in vars(kind) for kind in owner.__mro__[:-1])

    def __get__(self, instance: object, owner: object = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._work(instance)
        if self._frozen:
            instance.__dict__[self._name] = value
        else:
            # Touching `__dict__` would slow the reading of every other attribute.
            setattr(instance, self._name, value)
        return value
