# Each target installs what it needs. `make` alone lists them.

TOOLS := $(CURDIR)/target/tools
VENV := $(TOOLS)/venv
NODE_MODULES := $(TOOLS)/node/node_modules
PREFIX ?= $(HOME)/.local
CORPUS ?= ../shared/corpus
FILES = src/domain/figure/** src/domain/check/** src/domain/article/secrets.rs src/domain/authorship/*.rs \
	src/domain/{admission,calendar,delivery,finding,lifecycle,quota,release}.rs src/pipeline/{advance,delivery}/** \
	src/pipeline/{chunk,gate,lease,nightly,quarantine,review,site,submit}.rs

# $(call need,TEST,PACKAGES) installs Debian's PACKAGES unless the shell's TEST succeeds.
SUDO := $(shell [ "$$(id -u)" = 0 ] || echo sudo)
need = @{ $(1); } >/dev/null 2>&1 || { echo "Installing $(2)"; command -v apt-get >/dev/null || { echo "Please install: $(2)"; exit 1; }; \
	$(SUDO) apt-get update -qq && $(SUDO) env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(2); }

.PHONY: help demo test test-outside chaos mutants lint bench install postgres sandbox

help:
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 14

demo: postgres ## Run a night over the sample articles, in a scratch site
	cargo build --locked --bin copydesk --example demo
	cargo run --locked --quiet --example demo

test: postgres sandbox ## Run the tests, on real PostgreSQL
	cargo test --locked

test-outside: postgres sandbox $(VENV) $(NODE_MODULES) $(TOOLS)/ntfy ## Test with real generators, SDKs, LiteLLM, ntfy and Chromium
	$(call need,command -v hugo && command -v jekyll && command -v git,hugo jekyll git)
	$(call need,command -v chromium,chromium fonts-dejavu-core)
	PATH="$$PATH:$(TOOLS)/ntfy/bin" COPYDESK_TEST_VENV=$(VENV) COPYDESK_TEST_NODE_MODULES=$(NODE_MODULES) \
		cargo test --locked --test outside

chaos: postgres ## Kill workers 1,000 times and their server 20 times
	cargo test --locked --test it -- --ignored --nocapture a_thousand_kills

mutants: postgres sandbox ## Mutate the checks and the state machine; FILES=PATH narrows it, since all of it takes days
	cargo install --quiet --locked --root $(TOOLS) cargo-mutants
	$(TOOLS)/bin/cargo-mutants mutants --output target $(patsubst %,--file '%',$(FILES))

lint: $(VENV) ## Check formatting, lints and types
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --test outside -- -D warnings
	$(VENV)/bin/ruff check --no-cache .
	$(VENV)/bin/ruff format --no-cache --check --exclude '*.md' .
	$(VENV)/bin/mypy --strict --cache-dir $(TOOLS)/mypy benches examples

bench: postgres $(VENV) ## Measure against the peers; CORPUS is the folder with score.py and baseline.py
	$(call need,command -v hugo && PATH=$$PATH:/usr/sbin command -v nginx && test -x /usr/bin/time,hugo nginx-light time)
	$(VENV)/bin/pip install --quiet -r benches/requirements.txt
	cargo build --locked --release
	$(VENV)/bin/python benches/speed.py target/release/copydesk --corpus $(CORPUS) $(ONLY)

install: ## Install the binary, its man pages and its completions under PREFIX
	cargo install --locked --path . --root $(PREFIX)
	$(PREFIX)/bin/copydesk man $(PREFIX)/share/man/man1
	mkdir -p $(PREFIX)/share/bash-completion/completions
	$(PREFIX)/bin/copydesk completions bash > $(PREFIX)/share/bash-completion/completions/copydesk

postgres:
	$(call need,command -v cc,build-essential)
	$(call need,ls /usr/lib/postgresql/*/bin/initdb || ls /usr/pgsql-*/bin/initdb || command -v initdb,postgresql)

sandbox:
	$(call need,command -v bwrap && command -v curl && command -v git && command -v python3,bubblewrap curl git python3)

$(VENV): tests/outside/requirements.txt
	$(call need,python3 -c 'import ensurepip',python3-venv)
	python3 -m venv $@
	$@/bin/pip install --quiet -r $<
	touch $@

$(NODE_MODULES): tests/outside/sites/package.json
	$(call need,command -v npm,npm)
	mkdir -p $(@D) && cp $< $(@D)
	cd $(@D) && npm install --no-audit --no-fund --no-package-lock
	touch $@

# Debian does not package ntfy.
$(TOOLS)/ntfy:
	@command -v ntfy >/dev/null || command -v micromamba >/dev/null || { echo "Please install ntfy, or micromamba"; exit 1; }
	command -v ntfy >/dev/null || micromamba create --yes --quiet --prefix $@ --channel conda-forge ntfy
