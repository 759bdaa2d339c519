"""The labelling page: one file in which a draft's chains are corrected.

`model/` holds the edits, and knows nothing of the page. `view/` draws them and takes the input.
"""
