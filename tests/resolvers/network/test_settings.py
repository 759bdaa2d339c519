import os
from importlib import reload

from corefadapt.resolvers import network as neural


def test_the_network_limits_pytorchs_caches_but_keeps_the_users_own_setting(monkeypatch):
    own = {"LRU_CACHE_CAPACITY": "64"}
    monkeypatch.setattr(os, "environ", own)
    reload(neural)
    assert own == {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "0", "LRU_CACHE_CAPACITY": "64"}
