# `web` and `check-web` need Node 20 and npm. Running the page needs neither.
WEB_STATIC := env_service/gateway/web/static
WEB_TOOLS := web/node_modules/.bin
WEB_INSTALLED := web/node_modules/.package-lock.json
WEB_SCRIPTS := $(wildcard web/*.js $(WEB_STATIC)/*.js) $(addprefix $(WEB_STATIC)/,lib play ui views)
WEB_PRETTIER := $(WEB_TOOLS)/prettier --config web/prettier.json --log-level warn \
	$(WEB_SCRIPTS) $(WEB_STATIC)/styles

.PHONY: web check-web bench-web

$(WEB_INSTALLED): web/package-lock.json
	cd web && npm ci --silent

web: $(WEB_INSTALLED)
	cd web && node build.js ../$(WEB_STATIC)/vendor
	@$(WEB_PRETTIER) --write

check-web: $(WEB_INSTALLED)
	@$(WEB_PRETTIER) --check
	@$(WEB_TOOLS)/oxlint --config web/oxlint.json $(WEB_SCRIPTS)
	@fresh=$$(mktemp -d) && trap 'rm -rf "$$fresh"' EXIT && (cd web && node build.js "$$fresh") \
		&& diff -rq "$$fresh" $(WEB_STATIC)/vendor \
		|| { echo 'The bundled libraries have drifted from web/: run `make web`.'; exit 1; }

bench-web: install
	$(BIN)/python -m tests.web.scale
