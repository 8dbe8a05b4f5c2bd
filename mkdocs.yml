# Read by Zensical: see `make docs`.
site_name: gensim-hanja
use_directory_urls: false
theme:
  font: false # The site then loads nothing from elsewhere.
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_options: { warn_unknown_params: false, warn_missing_types: false }
            heading_level: 3
            members_order: source
            show_root_heading: true
            show_root_full_path: false
            show_source: false
nav:
  - index.md
  - install.md
  - Guides:
      - guides/explore-reviews.md
      - guides/search-faq.md
      - guides/label-texts.md
      - guides/compare-corpora.md
      - guides/from-gensim.md
      - guides/from-kiwi.md
      - guides/read-hanja.md
      - guides/restore-spacing.md
  - 한국어 안내:
      - ko/explore-reviews.md
      - ko/search-faq.md
      - ko/label-texts.md
      - ko/compare-corpora.md
      - ko/from-gensim.md
      - ko/from-kiwi.md
      - ko/read-hanja.md
      - ko/restore-spacing.md
  - Reference:
      - pretrained.md
      - lemmas.md
      - queries.md
      - search.md
      - tasks.md
      - tagger.md
      - spacing.md
      - segmenter.md
      - tables.md
      - tokenizers.md
      - gensim.md
      - model.md
      - command-line.md
      - file-format.md
      - api.md
  - results.md
  - architecture.md
