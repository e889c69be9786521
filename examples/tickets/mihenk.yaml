# yaml-language-server: $schema=node_modules/mihenk/dist/mihenk.schema.json

# 120 messages to a fictional shop, in five classes. They are model-written and model-labelled.
set: golden.json

variants:
  baseline:
    prompt: prompts/baseline.md
    # It gives the class that shares most words with the message. It is no language model.
    model: builtin:keywords
    deterministic: true

  # mihenk compare baseline described
  described:
    extends: baseline
    prompt: prompts/described.md
