"""Prints the `seconds` or the `bytes` that `tokengrams` takes to index a file of 16-bit ids."""

import os
import sys
import time

from tokengrams import InMemoryIndex, MemmapIndex

question, ids = sys.argv[1:]
if question == "seconds":
    start = time.perf_counter()
    index = InMemoryIndex.from_token_file(ids)
    print(time.perf_counter() - start)
else:
    table = f"{ids}.table"
    MemmapIndex.build(ids, table)
    print(os.path.getsize(ids) + os.path.getsize(table))
