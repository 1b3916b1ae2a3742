PYTHON ?= python3
EXTRAS ?= local,ocr
BIN := .venv/bin
PINNED := --constraint constraints.txt

# Through the environment and unexpanded, so that quotes and dollars in a goal stay text.
export DEEPTHINK_MAKE_GOAL := $(value GOAL)
export DEEPTHINK_MAKE_DOCS := $(value DOCS)
unexport GOAL DOCS

CATALOGUE := sessions_app/locale/zh_Hans/LC_MESSAGES/django

.PHONY: run install lint messages constraints
.PHONY: test test-slow test-browser test-real test-install test-crash test-postgres test-oldest

run: install
ifeq ($(value GOAL),)
	@exec $(BIN)/deepthink serve $(if $(PORT),--port $(PORT))
else
	@exec $(BIN)/deepthink --auto $(if $(value DOCS),--docs "$$DEEPTHINK_MAKE_DOCS") -- "$$DEEPTHINK_MAKE_GOAL"
endif

comma := ,
install: $(addprefix .venv/.,$(or $(subst $(comma), ,$(EXTRAS)),base))

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

test-slow: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m slow

test-postgres: .venv/.dev
	$(BIN)/python -m tests.on_postgres $(BIN)/pytest --numprocesses auto --maxprocesses 4 \
		-m "not real_models and not browser and not install and not crash" \
		--ignore tests/engine --ignore tests/manual

test-browser: .venv/.dev
	$(BIN)/pytest -m browser

test-install: .venv/.dev
	$(BIN)/pytest -m install

test-crash: .venv/.dev
	$(BIN)/pytest -m crash

test-real: .venv/.dev .venv/.local
	$(BIN)/pytest -m real_models

# The tests again, on the oldest release of each dependency that pyproject.toml allows.
test-oldest: .venv/.dev
	$(BIN)/uv venv --clear --python $(BIN)/python .venv/oldest
	$(BIN)/uv pip install --python .venv/oldest --resolution lowest-direct --editable ".[dev]"
	.venv/oldest/bin/pytest --numprocesses auto --maxprocesses 4

lint: .venv/.dev .venv/.local
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .

# Needs GNU gettext. The date is dropped so that the files change only when a string does.
messages: .venv/.dev
	$(BIN)/python -c "from django.conf import settings; from django.core import management; \
		settings.configure(LOCALE_PATHS=['$(CURDIR)/sessions_app/locale']); \
		management.execute_from_command_line()" \
		makemessages --locale zh_Hans --extension html,py --no-location --no-obsolete \
		--ignore tests --ignore templates/mail
	sed -i.bak '/^"POT-Creation-Date:/d' $(CATALOGUE).po && rm $(CATALOGUE).po.bak
	msgfmt --check-format --statistics --output-file $(CATALOGUE).mo $(CATALOGUE).po

# Pins the newest release of everything but PyTorch, which is raised by hand. Run the tests after it.
# tokenizers is left free: transformers needs an older release, which is twice as large.
constraints: | $(BIN)/pip
	$(PYTHON) -m venv --clear .venv/newest
	$(call install_torch,.venv/newest)
	.venv/newest/bin/pip install ".[dev,local]"
	{ echo '# Written by `make constraints`.'; \
		.venv/newest/bin/pip list --format freeze --exclude deepthink --exclude pip --exclude tokenizers \
		| sed 's/+cpu$$//'; } > constraints.txt
	rm -r .venv/newest

# On Linux, pip's usual index has PyTorch only with gigabytes of CUDA, which Deepthink never uses.
# Where pip has not been given a source of the CPU build, uv knows PyTorch's own.
TORCH := $(shell grep '^torch==' constraints.txt)
install_torch = $(1)/bin/pip install --no-deps $(TORCH)+cpu >&2 2>/dev/null || { \
	$(BIN)/pip install $(PINNED) uv && \
	$(BIN)/uv pip install --python $(1) --no-deps --torch-backend cpu $(TORCH); } >&2

# A mark for each extra that has been installed. A service cannot write its own bytecode.
MARKS := $(addprefix .venv/.,base ddgs dev local mcp ocr postgres)
$(MARKS): .venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	@$(if $(filter local,$*),$(call install_torch,.venv))
	@$(BIN)/pip install $(PINNED) --editable ".$(filter-out [base],[$*])" >&2
	@$(BIN)/python -m compileall -q deepthink_site domains engine sessions_app >&2
	@touch $@

$(BIN)/pip:
	@$(PYTHON) -m venv .venv >&2
