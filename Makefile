PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/ready
PYTEST := $(BIN)/python -m pytest --numprocesses=auto
WEB_READY := web/node_modules/.package-lock.json
SITE_INDEX := _build/html/index.html
PORT ?= 8000
# Notebooks ask for the kernel "python3": make sure that it is this environment's.
export PATH := $(abspath $(BIN)):$(PATH)
export JUPYTER_PREFER_ENV_PATH := 1
# The chapters' matrices are small. On a busy machine, BLAS threads only wait for each other.
export OPENBLAS_NUM_THREADS ?= 1
# make book CHAPTERS="1-5 7" TITLE="Stat 154" WITHHOLD="4 5" builds a course edition.
# `value` and `unexport` keep make from expanding a $ in the text.
unexport CHAPTERS TITLE WITHHOLD
$(foreach name,CHAPTERS TITLE WITHHOLD,\
  $(if $(value $(name)),$(eval export BOOK_$(name) := $$(value $(name)))))

.PHONY: book serve pdf test test-quick lab lint outputs address constraints bench clean

book: $(READY) $(WEB_READY)  ## Build the site, executing each notebook whose outputs are not cached
	$(BIN)/python -m booktools build
	@echo "Open file://$(CURDIR)/$(SITE_INDEX), or run 'make serve' to run code in the page"

serve: $(READY) $(if $(wildcard $(SITE_INDEX)),,book)  ## Serve the built site on localhost
	$(BIN)/python -u -m http.server --bind 127.0.0.1 --directory _build/html $(PORT)

pdf: $(READY)  ## Execute every notebook and typeset _build/regularization.pdf
	$(BIN)/python -m booktools pdf

test: lint book  ## Everything, on all cores: the browser tests need the built site
	$(PYTEST)

test-quick: $(READY)  ## The package alone
	$(PYTEST) --quiet regtools tests/regtools

lab: $(READY)  ## Open the chapters in JupyterLab
	$(BIN)/jupyter lab chapters/welcome.ipynb

lint: $(READY) $(WEB_READY)  ## Style, types and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm --prefix web run check

outputs: $(READY)  ## Rerun the notebooks (or those in ONLY) and store their text outputs
	$(BIN)/python -m booktools outputs $(ONLY)

address: $(READY)  ## Write the repository's address into the notebooks, for Colab
	$(BIN)/python -m booktools address

constraints: $(READY)  ## Freeze the versions that are installed
	{ head -n 1 constraints.txt && $(BIN)/python -m pip list --format=freeze --exclude-editable \
	  --exclude pip --exclude setuptools --exclude wheel; } > constraints.tmp
	mv constraints.tmp constraints.txt

bench: $(READY)  ## Time the solvers and the book, or the parts in ONLY
	$(BIN)/python -m benchmarks $(ONLY)

clean:
	rm -rf _build

$(READY): requirements.txt constraints.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 15) or sys.exit("This book needs Python 3.15 or newer. Name one with: make PYTHON=python3.15")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --only-binary=:all: -r requirements.txt -e ".[test,teach]"
	touch $@

$(WEB_READY): web/package-lock.json
	@command -v npm >/dev/null || { echo "Building the site needs Node.js 26, but npm is not on PATH." >&2; exit 1; }
	npm --prefix web ci --include=dev --loglevel=error
