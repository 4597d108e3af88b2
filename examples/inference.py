"""The baseline: `whetstone eval`, set up by the usual variables. Arguments are passed on to it.

    API_BASE_URL=http://127.0.0.1:8080/v1 MODEL_NAME=my-model python examples/inference.py

The key is HF_TOKEN or OPENAI_API_KEY. Without ENV_BASE_URL, it starts private services.
"""

import os
import sys

from whetstone.cli import main

addressed = os.environ.get("ENV_BASE_URL") or any(a.startswith("--address") for a in sys.argv)
sys.argv[1:1] = ["eval", "--temperature=0", *([] if addressed else ["--data=.whetstone"])]
main()
