# `corefadapt book` executes the notebooks, copies them here with book/, and runs Jupyter Book.
title: Domain adaptation for coreference
author: the corefadapt contributors
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [".*", "**/.*", _build, lib, tests, data]

execute:
  execute_notebooks: "off"

bibtex_bibfiles: [book/references.bib]

parse:
  myst_enable_extensions: [amsmath, colon_fence, deflist, dollarmath]

html:
  home_page_in_navbar: true

sphinx:
  recursive_update: true
  config:
    # Jupyter Book's list, without Thebe, whose script fails on every page.
    extensions:
      - corefadapt.book.build.extension
      - corefadapt.tools.editor.practice
      - jupyter_book
      - myst_nb
      - sphinx-mathjax-offline
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_design
      - sphinx_external_toc
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
    add_module_names: false
    autodoc_inherit_docstrings: false
    # The book is built without the extras, and these would only take time to import.
    autodoc_mock_imports: [lightgbm, liblinear, matplotlib, numba, scipy, sklearn, spacy, torch]
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    bibtex_reference_style: author_year
    # Docstrings put code between single backticks.
    default_role: literal
    html_context: {default_mode: auto}
    html_copy_source: false
    html_css_files: [book.css]
    html_favicon: book/_static/icon.svg
    html_js_files: [[book.js, {defer: defer}]]
    html_show_copyright: false
    html_static_path: [book/_static]
    html_theme_options:
      navbar_persistent: []
      use_download_button: false
    language: en
    myst_heading_anchors: 3
    nb_merge_streams: true
    nb_render_markdown_format: myst
    toc_object_entries_show_parents: hide
