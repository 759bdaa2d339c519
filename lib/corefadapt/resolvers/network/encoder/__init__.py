"""An optional pretrained encoder, which gives each mention a vector from its context.

It is never trained, and reads only the words. Its packages are imported on first use.
"""
