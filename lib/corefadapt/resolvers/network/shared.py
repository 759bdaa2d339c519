"""The network for studies, in which many models read the same texts."""

from typing import TYPE_CHECKING

import numpy as np

from corefadapt.data.document import Text
from corefadapt.resolvers.network.resolver import Neural
from corefadapt.runtime.sharing import shared_all

if TYPE_CHECKING:
    from corefadapt.resolvers.network.inputs import Words


class SharedNeural(Neural):
    """It keeps each text's word vectors in the cache, since the encoder is most of the time."""

    def _words(self, text: Text) -> "Words":
        import torch

        from corefadapt.resolvers.network.inputs import Words

        (columns,) = shared_all(_as_arrays, [(self, text)], [(self._checkpoint, text)])
        return Words(*map(torch.from_numpy, columns))


def _as_arrays(resolver: Neural, text: Text) -> list[np.ndarray]:
    return [column.numpy() for column in Neural._words(resolver, text)]
