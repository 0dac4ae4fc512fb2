"""Prints the seconds that `tokengrams` takes to index a file of 16-bit token ids."""

import sys
import time

from tokengrams import InMemoryIndex

start = time.perf_counter()
index = InMemoryIndex.from_token_file(sys.argv[1])
print(time.perf_counter() - start)
