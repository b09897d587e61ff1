VERSION := 0.3.0
BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g -flto=auto
# The table of ops is full of pointers, and their relocations are read at each start.
LDFLAGS ?= -Wl,-z,pack-relative-relocs
MAKEFLAGS += --no-builtin-rules --no-print-directory
# A job for each core, unless -j says otherwise. `clean` must not run beside another goal.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

# Begins a command, which shows as "$(1) target". V=1 shows the command itself, and -s nothing.
IS_SILENT := $(findstring s,$(filter-out --%,$(firstword $(MAKEFLAGS))))
step = $(if $(V),,@$(if $(IS_SILENT),,echo '$(1) $(or $(2),$@)';))

PACKAGES := build-essential pkg-config libncurses-dev libedit-dev libxxhash-dev zlib1g-dev \
	libprotobuf-c-dev protobuf-c-compiler libopenblas-dev libzip-dev libsnappy-dev libisal-dev \
	libcmocka-dev libvterm-dev
LINT_PACKAGES := clang-format clang-tidy black flake8 mypy gcovr
LIBRARIES := ncursesw libedit zlib libprotobuf-c libzip snappy libisal
# It is loaded when it is first needed, so only its headers are used.
LOADED_LIBRARIES := openblas
TEST_LIBRARIES := cmocka vterm

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wno-unused-parameter -Wno-missing-field-initializers \
	-Wno-format-nonliteral
# The libraries are looked up late, because `deps` may have installed them in the same run.
INCLUDES = $(eval INCLUDES := $(patsubst -I%,-isystem %,$(filter -I%, \
	$(shell pkg-config --cflags $(LIBRARIES) $(LOADED_LIBRARIES) $(TEST_LIBRARIES)))))$(INCLUDES)
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -DISLET_VERSION='"$(VERSION)"' -I. -isystem $(BUILD) $(INCLUDES)
LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm
TEST_LIBS = $(shell pkg-config --libs $(TEST_LIBRARIES)) $(LIBS)

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/%.o,$(call sources,$(1)))
SCHEMAS := $(patsubst %.proto,$(BUILD)/%.pb-c,$(wildcard dialects/formats/*/*.proto))
CORE := $(call objects,ir dialects rewrite) $(SCHEMAS:=.o)
TUI := $(call objects,tui)
TEST_SUPPORT := $(call objects,tests/support)
TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))
C_FILES := $(call sources,ir dialects rewrite tui tests)
H_FILES := $(shell find ir dialects rewrite tui tests -name '*.h')
KERNEL_CASES := $(wildcard tests/kernels/*.py tests/inputs/*/*.py)
PYTHON_FILES := $(wildcard dialects/tf/*.py dialects/checks/targets/*.py dialects/checks/targets/*/*.py docs/examples/*/*.py tui/session/*.py tests/*.py tests/bench/*.py)

TEST_RUNS := $(TESTS:=.run)
AFTER_DEPS := $(filter deps lint-deps,$(MAKECMDGOALS))

.PHONY: all deps lint-deps demo test run-tests $(TEST_RUNS) sanitize coverage lint format
.PHONY: screenshots bench compare fuzz reference install uninstall dist deb clean
.SECONDARY:

all: $(BUILD)/islet

$(BUILD)/islet: $(TUI) $(CORE)
	$(call step,link) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(TESTS) $(BUILD)/tests/screenshots: %: %.o $(TEST_SUPPORT) $(filter-out %/tui/main.o,$(TUI)) $(CORE)
	$(call step,link) $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TEST_LIBS)

$(BUILD)/%.pb-c.c $(BUILD)/%.pb-c.h: %.proto | $(AFTER_DEPS)
	@mkdir -p $(BUILD)
	$(call step,protoc,$<) protoc-c --c_out=$(BUILD) $<

$(BUILD)/%.pb-c.o: $(BUILD)/%.pb-c.c $(SCHEMAS:=.h)
	$(call step,cc,$<) $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/%.o: %.c $(SCHEMAS:=.h)
	@mkdir -p $(@D)
	$(call step,cc,$<) $(CC) $(SOURCE_FLAGS) $(WARNINGS) $(if $(WERROR),-Werror) \
		$(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# Each lesson, file of recipes or script as a name and a string. A lesson's number only orders the files.
EMBEDDED := $(BUILD)/lessons.inc $(BUILD)/recipes.inc $(BUILD)/converter.inc
$(BUILD)/converter.inc: tui/session/converter.py
$(BUILD)/lessons.inc: $(sort $(wildcard tui/lessons/*.mlir tui/lessons/*.py))
$(BUILD)/recipes.inc: $(sort $(wildcard rewrite/recipes/*.mlir))
$(EMBEDDED):
	@mkdir -p $(BUILD)
	$(call step,embed) for file in $^; do name=$${file#*-}; echo "{\"$${name%.*}\", (const char[]){"; \
		od -An -v -tx1 $$file | sed "s/ \(..\)/'\\\\x\1',/g"; echo "0}},"; done > $@

$(BUILD)/tui/lessons/lesson.o: $(BUILD)/lessons.inc
$(BUILD)/rewrite/recipes/book.o: $(BUILD)/recipes.inc
$(BUILD)/tui/session/converter.o: $(BUILD)/converter.inc

-include $(C_FILES:%.c=$(BUILD)/%.d) $(C_FILES:%=$(BUILD)/lint/%.d)

deps:
	@.ci/install-packages $(PACKAGES)

lint-deps: | $(filter deps,$(MAKECMDGOALS))
	@.ci/install-packages $(LINT_PACKAGES)

demo: $(BUILD)/islet
	$(BUILD)/islet docs/examples/collatz.mlir

# Optimising the whole program anew for each test takes minutes, so unless CFLAGS is given the tests
# have a quicker build of their own. ISLET names another program for them to drive.
test: | $(AFTER_DEPS)
	@$(MAKE) --keep-going run-tests \
		$(if $(filter file,$(origin CFLAGS)),BUILD=$(BUILD)/test CFLAGS='-O1 -g')

run-tests: $(TEST_RUNS)

# Tests run side by side, so each has a log. All of it is shown only if the test fails.
$(TEST_RUNS): %.run: % $(BUILD)/islet
	@if ISLET=$(or $(ISLET),$(BUILD)/islet) $< > $<.log 2>&1; \
	then $(if $(IS_SILENT),,echo 'test $<';) grep -E '^\[ *(=+|PASSED|SKIPPED) *\] [0-9]' $<.log; \
	else cat $<.log; exit 1; fi

sanitize: | $(AFTER_DEPS)
	@$(MAKE) test BUILD=$(BUILD)/sanitize \
		CFLAGS='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'

# gcov gives a few negative counts of branches, which gcovr cannot parse.
coverage: | $(AFTER_DEPS)
	@rm -rf $(BUILD)/coverage && mkdir -p $(BUILD)/coverage/html
	@$(MAKE) test BUILD=$(BUILD)/coverage CFLAGS='-O0 --coverage'
	gcovr --gcov-ignore-parse-errors --exclude tests/ --exclude $(BUILD)/ \
		--sort-uncovered --txt $(BUILD)/coverage/lines.txt \
		--html-details $(BUILD)/coverage/html/index.html --print-summary $(BUILD)/coverage

# The analyzer's default budget of states for a function is three times this, and costs minutes.
TIDY_FLAGS ?= -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=75000
lint: $(C_FILES:%=$(BUILD)/lint/%.ok)
	@.ci/check-includes $(C_FILES) $(H_FILES)
	@clang-format --dry-run --Werror $(C_FILES) $(H_FILES)
	black --check --quiet --diff --line-length 100 $(PYTHON_FILES) $(KERNEL_CASES)
	flake8 --max-line-length 100 --extend-ignore E203 $(PYTHON_FILES) $(KERNEL_CASES)
	mypy --strict --ignore-missing-imports --cache-dir $(BUILD)/lint/mypy $(PYTHON_FILES)

$(BUILD)/lint/%.ok: % $(SCHEMAS:=.h) .clang-tidy | $(EMBEDDED)
	@mkdir -p $(@D) && $(CC) $(SOURCE_FLAGS) -MM -MP -MT $@ -MF $(@:.ok=.d) $<
	$(call step,tidy,$<) clang-tidy --quiet $< -- $(SOURCE_FLAGS) $(WARNINGS) $(TIDY_FLAGS)
	@touch $@

format:
	@clang-format -i $(C_FILES) $(H_FILES)
	@black --quiet --line-length 100 $(PYTHON_FILES) $(KERNEL_CASES)

screenshots: $(BUILD)/islet $(BUILD)/tests/screenshots
	ISLET=$(BUILD)/islet $(BUILD)/tests/screenshots screenshots
	$< -c 'feed n=2; save screenshots/slides.svg run' docs/examples/collatz.py

bench: $(BUILD)/islet
	python3 -B tests/bench/bench.py $< --only '$(ONLY)' $(SIZES)

# PYTHON needs TensorFlow. OPTIONS=--help lists the options.
PYTHON ?= python3
compare: $(BUILD)/islet
	@TF_CPP_MIN_LOG_LEVEL=2 $(PYTHON) -B tests/bench/compare.py $< $(OPTIONS)

# Needs clang. tests/fuzz/fuzzer.c lists the targets and their seeds; SEEDS adds folders of others.
SECONDS ?= 1200
FUZZ_CC ?= clang
fuzz:
	$(MAKE) BUILD=$(BUILD)/fuzz CC='$(FUZZ_CC)' $(BUILD)/fuzz/fuzzer \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'
	mkdir -p $(BUILD)/fuzz/corpus/$(TARGET)
	ISLET_FUZZ=$(TARGET) $(BUILD)/fuzz/fuzzer -max_total_time=$(SECONDS) -max_len=16384 -timeout=20 \
		-close_fd_mask=3 -artifact_prefix=$(BUILD)/fuzz/ $(BUILD)/fuzz/corpus/$(TARGET) $(SEEDS)

$(BUILD)/fuzzer: $(call objects,tests/fuzz) $(BUILD)/tests/support/blur.o \
		$(filter-out %/main.o,$(TUI)) $(CORE)
	$(call step,link) $(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

reference: $(BUILD)/islet
	$(BUILD)/islet --commands > docs/commands.md

install: $(BUILD)/islet
	install -D $< "$(DESTDIR)$(PREFIX)/bin/islet"
	install -D -m 644 docs/islet.1 "$(DESTDIR)$(PREFIX)/share/man/man1/islet.1"
	install -D -m 644 docs/islet.bash "$(DESTDIR)$(PREFIX)/share/bash-completion/completions/islet"
	find README.md CHANGELOG.md LICENSE docs screenshots tui/lessons -type f ! -name 'islet.*' | while read -r file; do \
		install -D -m 644 "$$file" "$(DESTDIR)$(PREFIX)/share/doc/islet/$$file" || exit; done

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=islet-$(VERSION)/ -o $(BUILD)/islet-$(VERSION).tar.gz HEAD

deb: $(BUILD)/islet
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/root PREFIX=/usr
	.ci/make-deb $(VERSION) $(BUILD)/deb

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/islet" "$(DESTDIR)$(PREFIX)/share/man/man1/islet.1" \
		"$(DESTDIR)$(PREFIX)/share/bash-completion/completions/islet"
	rm -rf "$(DESTDIR)$(PREFIX)/share/doc/islet"

clean:
	rm -rf $(BUILD)
