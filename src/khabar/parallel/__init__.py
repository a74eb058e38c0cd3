"""Work spread over cores or machines, with results that do not depend on how many there are."""

from khabar.parallel.chunks import map_chunks
from khabar.parallel.threads import core_count, repeatable_arithmetic, thread_map

__all__ = ["core_count", "map_chunks", "repeatable_arithmetic", "thread_map"]
