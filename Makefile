PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
PLUGIN := --include-package allennlp_mlcoref
# A run that was stopped goes on from its checkpoint.
train = $(BIN)/allennlp train training_configs/$(1).jsonnet -s $(@D) $(PLUGIN) \
	$(if $(wildcard $(@D)/config.json),--recover)

TABLES := $(addprefix thesis-table-,1 2 3 4 5 6 7 8 9 10 11) thesis-warm-up thesis-figures \
	paper-table-1 paper-copy paper-spanbert claims

.PHONY: install test lint demo taught-model results $(TABLES)

install: $(INSTALLED)

# No CPU-only index is named, so those with a GPU get PyPI's torch, which has CUDA.
$(INSTALLED): setup.cfg constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --constraint constraints.txt --no-warn-conflicts --editable '.[dev]'
	$(BIN)/pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1
	touch $@

test: install
	$(BIN)/python -m pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

demo: export ALLENNLP_LOG_LEVEL = WARNING
demo: install
	mkdir -p runs
	$(BIN)/allennlp train fixtures/configs/joint.jsonnet -s runs/demo --force $(PLUGIN) \
		> runs/demo.log 2>&1 || { cat runs/demo.log; exit 1; }
	@echo 'A tiny model, scored on the few documents it has just learned:'
	$(BIN)/allennlp evaluate runs/demo/model.tar.gz fixtures/ontonotes $(PLUGIN)
	$(BIN)/allennlp predict runs/demo/model.tar.gz fixtures/requests.jsonl \
		--output-file runs/demo/predictions.jsonl --silent $(PLUGIN)
	@$(BIN)/python fixtures/show.py runs/demo/predictions.jsonl
	@printf '\nThe shipped model, whose first use downloads its encoder (1.1 GB):\n'
	$(BIN)/mlcoref resolve fixtures/stories --output runs/demo/shipped.jsonl
	@$(BIN)/python fixtures/show.py runs/demo/shipped.jsonl

# The teachers and student of docs/model.md. What is already there is not made again.
SCRIPTS := training_configs/scripts
taught-model: runs/taught.tar.gz

runs/taught.tar.gz: runs/taught/seed1/model.tar.gz runs/taught/seed2/model.tar.gz
	$(BIN)/python $(SCRIPTS)/average.py $(^D) --output $@

runs/taught/seed%/model.tar.gz: data/taught/fiction.jsonl data/taught/news.jsonl
	$(call train,taught) -o '{"random_seed": $*, "numpy_seed": $*, "pytorch_seed": $*}'

data/taught/fiction.jsonl: runs/fiction_teacher/model.tar.gz | data/nltk
data/taught/news.jsonl: runs/accurate/model.tar.gz | data/ntrex
data/taught/fiction.jsonl data/taught/news.jsonl:
	mkdir -p $(@D)
	$(BIN)/python $(SCRIPTS)/passages.py $(basename $(@F)) > $(basename $@)-requests.jsonl
	$(BIN)/mlcoref resolve $(basename $@)-requests.jsonl --model $< --output $@

$(patsubst %,runs/%/model.tar.gz,fiction_teacher accurate): | data/litbank data/openboek data/gum
	$(call train,$(notdir $(@D)))

data/litbank data/openboek data/gum data/ntrex: | $(INSTALLED)
	$(BIN)/mlcoref download $(@F)

data/nltk: | $(INSTALLED)
	$(BIN)/python -m nltk.downloader --exit-on-error --dir $@ gutenberg

# Switches: STAND_INS=1 GPU=0 ROWS="xlmr_en bert_en" SEEDS="1 2" TRANSLATOR=MODEL OVERLAY=FILE RUNS=DIR RESULTS=DIR
$(TABLES): install
	@$(BIN)/mlcoref table $@ $(if $(filter-out 0,$(STAND_INS)),--stand-ins) $(if $(GPU),--gpu=$(GPU)) \
		$(if $(ROWS),--rows $(ROWS)) $(if $(SEEDS),--seeds $(SEEDS)) $(if $(RUNS),--runs $(RUNS)) \
		$(if $(TRANSLATOR),--translator $(TRANSLATOR)) $(if $(OVERLAY),--overlay $(OVERLAY)) \
		$(if $(RESULTS),--results $(RESULTS))

# The tables of docs/results.md.
results: STAND_INS = 1
results: TRANSLATOR = google-t5/t5-small
results: RESULTS = results
results: claims
