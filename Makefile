PYTHON ?= python3
BIN := .venv/bin

# Through the environment and unexpanded, so that quotes and dollars in a goal stay text.
export DEEPTHINK_MAKE_GOAL := $(value GOAL)
export DEEPTHINK_MAKE_DOCS := $(value DOCS)
unexport GOAL DOCS

CATALOGUE := sessions_app/locale/zh_Hans/LC_MESSAGES/django

.PHONY: run test lint messages test-slow test-browser test-real test-install test-crash

run: .venv/.local
ifeq ($(value GOAL),)
	@exec $(BIN)/deepthink serve $(if $(PORT),--port $(PORT))
else
	@exec $(BIN)/deepthink --auto $(if $(value DOCS),--docs "$$DEEPTHINK_MAKE_DOCS") -- "$$DEEPTHINK_MAKE_GOAL"
endif

test: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4

test-slow: .venv/.dev
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 -m slow

test-browser: .venv/.dev
	$(BIN)/pytest -m browser

test-install: .venv/.dev
	$(BIN)/pytest -m install

test-crash: .venv/.dev
	$(BIN)/pytest -m crash

test-real: .venv/.dev .venv/.local
	$(BIN)/pytest -m real_models

lint: .venv/.dev .venv/.local
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs GNU gettext. The date is dropped so that the files change only when a string does.
messages: .venv/.dev
	$(BIN)/python -c "from django.conf import settings; from django.core import management; \
		settings.configure(LOCALE_PATHS=['$(CURDIR)/sessions_app/locale']); \
		management.execute_from_command_line()" \
		makemessages --locale zh_Hans --extension html,py --no-location --no-obsolete \
		--ignore tests --ignore templates/mail
	sed -i.bak '/^"POT-Creation-Date:/d' $(CATALOGUE).po && rm $(CATALOGUE).po.bak
	msgfmt --check-format --statistics --output-file $(CATALOGUE).mo $(CATALOGUE).po

# One mark for each extra that has been installed.
.venv/.%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --constraint constraints.txt --editable ".[$*]" >&2
	@touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv
