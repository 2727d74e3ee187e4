"""HCAD, cluster measures and the methods that it is compared with.

`HCAD`, `clustering.measures` and `clustering.methods` load scikit-learn. The other modules do not.
"""

from typing import TYPE_CHECKING, Any

from clustering.nodes import Node

if TYPE_CHECKING:
    from clustering.hcad import HCAD

__all__ = ["HCAD", "Node"]


def __getattr__(name: str) -> Any:
    if name != "HCAD":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from clustering.hcad import HCAD

    return HCAD
