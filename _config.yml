title: Regularization
author: the authors of Regularization
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, ".*", "**.ipynb_checkpoints", docs, tests, regtools, booktools, benchmarks, private, slides, web]

execute:
  execute_notebooks: "off"  # booktools/sphinx_extension/outputs.py executes them
  stderr_output: error

parse:
  myst_enable_extensions: [dollarmath, smartquotes]

html:
  extra_footer: >-
    Text and figures are under <a href="https://creativecommons.org/licenses/by/4.0/">CC BY 4.0</a>,
    and code is under the MIT licence.

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false  # its class needs 1.4 GB of fonts; see booktools/sphinx_extension/latex.py
  latex_documents: {targetname: regularization.tex}

sphinx:
  local_extensions:
    booktools.sphinx_extension: .
  recursive_update: true
  config:
    # This replaces Jupyter Book's list, which adds a theme and scripts that the book does not use.
    extensions: [myst_nb, jupyter_book, sphinx_external_toc, sphinx_comments, sphinx.ext.autodoc, sphinx.ext.napoleon, booktools.sphinx_extension]
    language: en
    numfig: false  # the notebooks number their own figures, and this would load every doctree
    html_theme: book  # web/theme/
    html_favicon: web/src/favicon.svg
    html_copy_source: false  # the sources hold solutions; booktools writes the downloads
    html_math_renderer: katex
    html_permalinks_icon: "#"
    myst_heading_anchors: 3
    myst_heading_slug_func: booktools.sphinx_extension.slugs.create_slug
    nb_ipywidgets_js: {}  # or every page would fetch a widget manager from outside
    nb_merge_streams: true
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_rtype: false
    napoleon_use_param: false
    napoleon_use_ivar: true
    latex_use_xindy: false
    latex_domain_indices: false
    latex_elements:
      papersize: a4paper
      pointsize: 11pt
      extraclassoptions: openany,oneside
      fncychap: ""
      printindex: \printbookindex  # see booktools/sphinx_extension/paper.sty
      fontpkg: |
        \setmainfont{FreeSerif}[Extension=.otf, UprightFont=*, ItalicFont=*Italic, BoldFont=*Bold, BoldItalicFont=*BoldItalic]
        \setsansfont{DejaVu Sans Condensed}[Scale=0.88]
        \setmonofont{DejaVu Sans Mono}[Scale=0.8]
      sphinxsetup: >-
        hmargin=24mm, vmargin=26mm, TitleColor={HTML}{22272E}, InnerLinkColor={HTML}{00694E},
        OuterLinkColor={HTML}{00694E}, VerbatimColor={HTML}{F6F7F9}, VerbatimBorderColor={HTML}{DDE1E7}
      preamble: \usepackage{paper}
