"""Runs `octathlon` on a simulated slow machine: an hour passes between any two readings of any clock.

The clocks are replaced before the product is imported, so it does not matter how it reaches them.
"""

import datetime
import itertools
import os
import runpy
import sys
import time

tick = itertools.count(int(time.time()), 3600).__next__

for name in ("time", "monotonic", "perf_counter", "process_time", "thread_time", "clock_gettime"):
    setattr(time, name, lambda *_: float(tick()))
    setattr(time, f"{name}_ns", lambda *_: tick() * 10**9)
os.times = lambda: os.times_result([float(tick())] * 5)

if sys.platform != "win32":
    import resource

    real_usage = resource.getrusage
    resource.getrusage = lambda who: resource.struct_rusage([float(tick())] * 2 + [*real_usage(who)[2:]])


class SlowDatetime(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return cls.fromtimestamp(tick(), tz)

    @classmethod
    def utcnow(cls):
        return cls.now(datetime.UTC).replace(tzinfo=None)


datetime.datetime = SlowDatetime

runpy.run_module("octathlon", run_name="__main__")
