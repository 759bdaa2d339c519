"""One network that finds mentions and links them, from a frozen encoder's word vectors.

Read `inputs`, `layers`, `decode`, `reading`, `training` and `adapting` in that order. `resolver`
puts them together, and imports PyTorch only when it has work to do.
"""

import os

# Two of PyTorch's caches keep a kernel for each shape. Passages differ in length, so they only
# take memory: gigabytes, in a long training.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
os.environ.setdefault("LRU_CACHE_CAPACITY", "1")
