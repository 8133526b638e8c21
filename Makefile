PYTHON ?= python3
BIN := .venv/bin
NPM := cd static && ../$(BIN)/python ../scripts/npm.py
BROWSER_SOURCE := $(shell find static/src static/public ! -name schema.d.ts) static/vite.config.ts

.PHONY: run test build lint types bench catalogue chromium

run: build
	$(BIN)/hotplate serve $(ARGS)

test: build chromium
	$(BIN)/pytest $(ARGS)

# Bytecode, as an installed wheel has: without it, each command first compiles itself.
build: static/dist/manifest.json
	@$(BIN)/python -m compileall -q designer api

lint: types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NPM) run check

# The browser's types come from the API's schema.
types: static/node_modules/.package-lock.json
	mkdir -p build
	HOTPLATE_HOME=build/home $(BIN)/python manage.py spectacular --fail-on-warn \
		--format openapi-json --file build/openapi.json
	$(NPM) run types

bench: build chromium
	$(BIN)/python -m benchmarks $(ARGS)

# Heat gets an environment of its own, since its pins differ from ours.
catalogue:
	$(PYTHON) -m venv build/heat
	build/heat/bin/pip install --quiet openstack-heat==27.*
	build/heat/bin/python scripts/generate_catalogue.py

chromium: .venv/installed
	@sh scripts/install_chromium.sh

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,postgres,redis]'
	touch $@

static/node_modules/.package-lock.json: static/package-lock.json | .venv/installed
	$(NPM) ci --no-audit --no-fund

static/dist/manifest.json: static/node_modules/.package-lock.json $(BROWSER_SOURCE) .venv/installed
	$(NPM) run build
