# Each trainer pins versions that the others refuse, so each has an environment of its own.
# The services run from the main one. Together they take several gigabytes, so CI leaves them out.
TORCH := torch==2.13.0
PACKAGES_trl := $(TORCH) 'trl==1.20.*' 'transformers[serving]' matplotlib pydantic-settings
PACKAGES_verl := $(TORCH) 'verl==0.9.*' pillow cachetools uvicorn fastapi
# skyrl's own extras need a GPU, and its 0.4 needs Python 3.12.
PACKAGES_skyrl := $(TORCH) 'skyrl-gym==0.4.*' 'skyrl==0.3.*' aiohttp jaxtyping loguru omegaconf ray torchdata
PACKAGES_verifiers := 'verifiers==0.4.*' uv
# Not a trainer, but an agent that is checked in the same way.
PACKAGES_mini := 'mini-swe-agent==2.4.*'
TRAINERS := trl verl skyrl verifiers mini
THREADS ?= 1

.PHONY: learning-curve test-trainers $(TRAINERS:%=test-%)

$(TRAINERS:%=.venv/%/.installed): .venv/%/.installed: make/trainers.mk | $(INSTALLED)
	$(PYTHON) -m venv .venv/$*
	.venv/$*/bin/pip install --quiet --no-compile $(PACKAGES_$*) pytest --editable '.[eval]'
	touch $@

test-trainers: $(TRAINERS:%=test-%)

$(TRAINERS:%=test-%): test-%: .venv/%/.installed
	PATH="$(CURDIR)/.venv/$*/bin:$$PATH" HF_HUB_DISABLE_TELEMETRY=1 OMP_NUM_THREADS=$(THREADS) \
		pytest -q -s --confcutdir tests/trainers tests/trainers/$*/check_*.py

learning-curve: .venv/trl/.installed
	HF_HUB_DISABLE_TELEMETRY=1 .venv/trl/bin/python -m examples.learning_curve $(OPTIONS)
