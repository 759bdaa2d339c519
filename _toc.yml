format: jb-book
root: notebooks/index
parts:
  - caption: Start here
    chapters:
      - file: notebooks/findings
      - file: notebooks/primer
      - file: notebooks/corpus_stats
  - caption: The adaptive ensemble
    chapters:
      - file: notebooks/ensemble_creation
      - file: notebooks/cross_domain_learning
      - file: notebooks/within_domain
      - file: notebooks/adaptation
  - caption: Domain or union, and a check on both papers
    chapters:
      - file: notebooks/domain_vs_union
      - file: notebooks/robustness
  - caption: Better resolvers
    chapters:
      - file: notebooks/beyond_ensemble
      - file: notebooks/error_analysis
      - file: notebooks/beyond_ranker
      - file: notebooks/network
  - caption: Adapting to another corpus
    chapters:
      - file: notebooks/beyond_transfer
      - file: notebooks/what_adapts
      - file: notebooks/what_to_label
      - file: notebooks/beyond
  - caption: Manual
    chapters:
      - file: book/manual/installing
      - file: book/manual/own-corpus
      - file: book/manual/labelling
      - file: book/manual/adapting
      - file: notebooks/recipes
      - file: book/manual/published
      - file: book/manual/parameters
      - file: book/manual/command-line
      - file: book/manual/api
      - file: book/manual/formats
      - file: book/manual/scoring
      - file: book/manual/syntax
      - file: book/manual/encoder
      - file: book/manual/neural
      - file: book/manual/cache-and-clusters
      - file: book/manual/performance
  - caption: Reference
    chapters:
      - file: book/departures
      - file: book/reference/equations
      - file: book/reference/corefadapt
      - file: book/reference/lab
      - file: notebooks/run_record
      - file: book/instructors
      - file: notebooks/lecture
      - file: book/glossary
      - file: book/bibliography
