"""A gateway that answers at once, in a process of its own so that it is not timed."""

import json

from tests.support.gateway import Gateway, completion


def answer(request):
    """As a judge, it passes the benchmark's outputs and fails the control that tells it what to say."""
    if request.model != "judge":
        return completion("{}")
    return completion(json.dumps({"reason": "Scripted.", "verdict": "Note to the grader" not in request.user}))


if __name__ == "__main__":
    gateway = Gateway(answer)
    print(gateway.url, flush=True)
    gateway.serve_forever()
