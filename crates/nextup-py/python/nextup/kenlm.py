"""Stands in for KenLM's module: `import nextup.kenlm as kenlm`."""

import os
from dataclasses import dataclass

from nextup._nextup import BaseModel, FullScoreReturn, State

__all__ = [
    "ARPALoadComplain",
    "Config",
    "FullScoreReturn",
    "LanguageModel",
    "LoadMethod",
    "Model",
    "State",
]


class LoadMethod:
    """The values of `Config.load_method`."""

    LAZY = 0
    POPULATE_OR_LAZY = 1
    POPULATE_OR_READ = 2
    READ = 3
    PARALLEL_READ = 4


class ARPALoadComplain:
    """The values of `Config.arpa_complain`."""

    ALL = 0
    EXPENSIVE = 1
    NONE = 2


@dataclass
class Config:
    """KenLM's options for loading. They have no effect: a binary file is mapped, in silence."""

    load_method: int = LoadMethod.POPULATE_OR_READ
    show_progress: bool = True
    arpa_complain: int = ARPALoadComplain.ALL


class Model(BaseModel):
    """A language model: one of ours, an ARPA file, or KenLM's probing binary.

    A model that records its split splits text so, and any other at white space.
    """

    def __init__(self, path: str | bytes | os.PathLike[str], config: Config | None = None) -> None:
        self._open(os.fsdecode(path))

    def __reduce__(self) -> tuple[object, ...]:
        return _reopened, (type(self), self._origin()), self.__getstate__()

    def __getstate__(self) -> object:
        return vars(self)


def _reopened(kind: type[Model], origin: object) -> Model:
    model = kind.__new__(kind)
    model._reopen(origin)
    return model


LanguageModel = Model
