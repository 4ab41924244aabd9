"""Thread pools that outlive a call, since starting threads is a real part of a short verification."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache


@cache
def shared_pool(name: str, size: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(size, name)


# A forked process has none of its parent's threads.
os.register_at_fork(after_in_child=shared_pool.cache_clear)
