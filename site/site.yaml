title: Model evidence
description: Small, repeatable tests of language models, with every raw output and a way to check each count yourself.
# The support tickets were written for their kit and run under many settings, so a mean with them would say little.
overall: []
