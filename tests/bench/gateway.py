"""A gateway that answers at once, in a process of its own so that it is not timed."""

from tests.support.gateway import Gateway, completion

if __name__ == "__main__":
    gateway = Gateway(lambda request: completion("{}"))
    print(gateway.url, flush=True)
    gateway.serve_forever()
