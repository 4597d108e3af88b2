# `web` and `check-web` need Node 20 and npm. Running the page needs neither.
WEB_STATIC := gateway/web/static
WEB_TOOLING := gateway/web/tooling
WEB_TOOLS := $(WEB_TOOLING)/node_modules/.bin
WEB_INSTALLED := $(WEB_TOOLING)/node_modules/.package-lock.json
WEB_SCRIPTS := $(wildcard $(WEB_TOOLING)/*.js $(WEB_STATIC)/*.js) $(addprefix $(WEB_STATIC)/,lib play ui views)
WEB_PRETTIER := $(WEB_TOOLS)/prettier --config $(WEB_TOOLING)/prettier.json --log-level warn \
	$(WEB_SCRIPTS) $(WEB_STATIC)/styles

SELENIUM := .venv/selenium

.PHONY: web check-web check-web-firefox bench-web

$(WEB_INSTALLED): $(WEB_TOOLING)/package-lock.json
	cd $(WEB_TOOLING) && npm ci --silent

web: $(WEB_INSTALLED)
	cd $(WEB_TOOLING) && node build.js ../static/vendor
	@$(WEB_PRETTIER) --write

check-web: $(WEB_INSTALLED)
	@$(WEB_PRETTIER) --check
	@$(WEB_TOOLS)/oxlint --config $(WEB_TOOLING)/oxlint.json $(WEB_SCRIPTS)
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && (cd $(WEB_TOOLING) && node build.js "$$fresh") \
		&& diff -rq "$$fresh" $(WEB_STATIC)/vendor \
		|| { echo 'The bundled libraries have drifted from $(WEB_TOOLING)/: run `make web`.'; exit 1; }

# Only this check uses Selenium, so it stays out of the main environment.
$(SELENIUM): | $(INSTALLED)
	$(BIN)/pip install --quiet --constraint constraints.txt --target $@ selenium==4.51.0

# It needs firefox-esr, geckodriver, nginx and PostgreSQL.
check-web-firefox: $(SELENIUM)
	PYTHONPATH=$(SELENIUM) $(BIN)/pytest -q tests/web/check_firefox.py

bench-web: install
	$(BIN)/python -m tests.web.scale
