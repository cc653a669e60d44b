"""The worker behind the Calc extension: one line of JSON in, one line out."""

import json
import sys
from typing import Any

from xl_logit.functions.ranges import Sent
from xl_logit.hosts.calling import call


def answer(request: bytes) -> str:
    name, arguments = json.loads(request)
    return json.dumps(call(name, [_unpacked(argument) for argument in arguments]))


def _unpacked(argument: Any) -> Any:
    return Sent(*argument) if isinstance(argument, list) else argument


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        print(answer(line), flush=True)
