"""Articles in, tables out: the one reader behind every command, and the writers."""

import warnings

warnings.filterwarnings("ignore", "SOCKS support in urllib3")  # trafilatura probes for it on import; we use no proxy
