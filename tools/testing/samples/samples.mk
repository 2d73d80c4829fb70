# SPDX-License-Identifier: GPL-2.0 OR MIT
# make test-samples [SAMPLES=FOLDER] [ONLY=NAME] checks the programs on files from real
# machines. Those are other people's, so they are kept outside this repository.
# make test-samples-guest loads them into the module.

SAMPLES ?= ../shared/samples

.PHONY: test-samples test-samples-guest
test-samples: tools
	@test -f '$(SAMPLES)/expected.tsv' || \
		{ echo 'no $(SAMPLES)/expected.tsv; set SAMPLES to the folder of samples' >&2; exit 1; }
	@$(NEED) bats jq xz-utils
	@SAMPLES='$(abspath $(SAMPLES))' PATH=$(abspath $(BUILD))/bin:$$PATH \
		bats --tap --print-output-on-failure tools/testing/samples/$(ONLY).bats </dev/null

test-samples-guest:
	@SAMPLES='$(abspath $(SAMPLES))' $(AGAIN) test-guest KERNELS=6.12 ONLY=apart/samples
