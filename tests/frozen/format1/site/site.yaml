title: Format 1, frozen
description: Every output here is scripted test data. No model made any of them, and no request was sent.
