title: Model evidence
description: Small, repeatable tests of language models, with every raw output and a way to check each count yourself.
