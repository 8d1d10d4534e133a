"""Ray's own `ray` command, for tests: each node is small, stays on loopback and lives no longer than this process."""

import os
import sys

from ray._private import ray_constants, services
from ray._private.node import Node
from ray.scripts import scripts

# Ray's dashboard process asks cloud metadata services where it runs, even with usage statistics off.
Node.start_api_server = lambda self, **options: None
Node.start_ray_client_server = lambda self: None  # Its port is fixed, so two tests would clash.
# The variable that keeps Ray's processes on loopback also turns off joining, which Linux has on by default.
ray_constants.ENABLE_RAY_CLUSTER = True
services.get_node_ip_address = lambda address=None: "127.0.0.1"

if sys.argv[1] == "start":
    sys.argv += ["--block", "--node-ip-address=127.0.0.1", "--num-cpus=1", "--num-gpus=0"]
    sys.argv += ["--object-store-memory=80000000", "--min-worker-port=0", "--max-worker-port=0"]
    sys.argv += ["--dashboard-agent-listen-port=0"]
    if "--head" in sys.argv:
        sys.argv += ["--no-monitor", f"--port={os.environ['TEST_RAY_PORT']}"]
scripts.main()
