PYTHON ?= python3
VENV ?= .venv
OUT ?= out
CORPORA := davidson_obf kotox oth_homoglyph human_obf
VEILBENCH := $(VENV)/bin/veilbench
# Only 1 switches an option on, so that PUBLIC=0 never publishes.
flag = $(if $(filter 1,$(1)),$(2))

.PHONY: demo test lint release eval bench

demo: $(VENV)/.core
	$(VEILBENCH) build --sample --out "$(OUT)/sample"
	$(VENV)/bin/python examples/load_kotox.py "$(OUT)/sample/kotox"

test: $(VENV)/.dev
	$(VENV)/bin/pytest -n auto --dist loadfile

lint: $(VENV)/.dev
	$(VENV)/bin/ruff check .
	$(VENV)/bin/ruff format --check .
	$(VENV)/bin/mypy
	$(VENV)/bin/lint-imports

# An ORG that merely sits in the environment is no request to publish.
release: $(VENV)/.core
	$(VEILBENCH) build --out "$(OUT)/release"
ifneq ($(and $(filter command,$(origin ORG)),$(ORG)),)
	$(foreach corpus,$(CORPORA),$(VEILBENCH) publish "$(OUT)/release/$(corpus)" --org "$(ORG)" \
		$(call flag,$(PUBLIC),--public) $(call flag,$(GATED),--gated) &&) true
else
	@echo "Nothing was uploaded. To publish: make release ORG=your-org (private), or add PUBLIC=1."
endif

eval: $(VENV)/.eval $(CORPORA:%=$(OUT)/release/%/manifest.json)
	$(VEILBENCH) eval $(TABLES) --release "$(OUT)/release" --out "$(OUT)/eval" \
		$(if $(PROFILE),--profile $(PROFILE))

bench: $(VENV)/.bench
	$(VENV)/bin/python -m benchmarks --out "$(OUT)/bench"

$(OUT)/release/%/manifest.json: | $(VENV)/.core
	$(VEILBENCH) build $* --out "$(OUT)/release"

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml constraints.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet -c constraints.txt -e .
	touch $@

$(VENV)/.dev $(VENV)/.eval $(VENV)/.bench: $(VENV)/.%: pyproject.toml constraints.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet -c constraints.txt -e ".[$*]"
	touch $@ $(VENV)/.core
