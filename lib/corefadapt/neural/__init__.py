"""One network that finds mentions and links them, from a frozen encoder's word vectors.

Read `inputs`, `network`, `decode`, `reading`, `training` and `adapting` in that order. `resolver`
puts them together, and imports PyTorch only when it has work to do.
"""
