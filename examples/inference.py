"""The baseline: `whetstone eval`, set up by the usual variables. Arguments are passed on to it.

    API_BASE_URL=http://127.0.0.1:8080/v1 MODEL_NAME=my-model python examples/inference.py

The key is HF_TOKEN or OPENAI_API_KEY. Without ENV_BASE_URL, it starts private services.
"""

import os
import sys

from whetstone.cli import main

server = [] if os.environ.get("ENV_BASE_URL") else ["--data=.whetstone"]
sys.argv[1:] = ["eval", "--temperature=0", *server, *(sys.argv[1:] or ["--split=eval"])]
main()
