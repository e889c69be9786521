# yaml-language-server: $schema=node_modules/mihenk/dist/mihenk.schema.json

# The labelled cases. `mihenk import FILE` makes them from a table, and `mihenk freeze` from a live search.
set: golden.json

# A variant is one way of deciding. `mihenk compare baseline candidate` says whether the second is better.
variants:
  baseline:
    prompt: prompts/baseline.md
    # builtin:keywords matches words and is no language model. For a real one, change the next line, for
    # example to openai:gpt-5-mini or ollama:qwen3, and put any key, such as OPENAI_API_KEY, in .env.
    model: builtin:keywords
    # policies: policies.json     # one line a train case, written by `mihenk policies`

  candidate:
    extends: baseline
    prompt: prompts/candidate.md

  # local:                        # any OpenAI-compatible server
  #   extends: baseline
  #   model: compatible:qwen3
  #   baseUrl: http://127.0.0.1:8080/v1
  #   temperature: 0.2
  #   maxTokens: 800
  # production:                   # your own code
  #   module: ./src/match.ts

# grader: { model: openai:gpt-5-mini }    # for rubric checks

# Traits that cut across kinds of product, as patterns on the name.
# facets:
#   multipack: '\d+\s*x\s*\d+'

# verdict:
#   margin: 0.01                  # tolerated harm, as a share of each kind's assertions
#   exchangeRate: 3               # one false accept costs three misses
# maxCost: 5                      # US dollars that one command may spend
