# Builds the 6502 side into disk/engine/.

ENGINE := disk/engine
BOOT_OBJECTS := $(patsubst boot-6502/%.s,build/boot/%.o,$(wildcard boot-6502/*.s))

PROGRAM_OUT := build/engine
# Crates of one file, which are compiled for the 6502 without cargo.
LOOSE_CRATES := mos-codegen/library/heap.rs cargo-apple2/harness/test.rs \
	$(wildcard mos-codegen/tests/programs/*.rs mos-codegen/benchmarks/*/*.rs)

.PHONY: engine kernel program lint-engine

engine: kernel program

# rogue-6502/Cargo.toml has the settings. With --workspace, the tests can use the same build of the compiler.
program:
	cargo build --quiet --workspace --bin cargo-apple2
	target/debug/cargo-apple2 link --package rogue-6502 --features apple2 --out-dir $(PROGRAM_OUT)
	@mkdir -p $(ENGINE)
	@cp $(PROGRAM_OUT)/ROGUE.SYSTEM $(PROGRAM_OUT)/*.OVL $(ENGINE)
	@cp $(PROGRAM_OUT)/rogue.symbols $(ENGINE)/ROGUE.symbols
	@cp $(PROGRAM_OUT)/rogue.sym $(ENGINE)/ROGUE.sym
	@printf 'The game leaves %d bytes of main memory free.\n' \
		0x$$(awk '$$3 == ".free_memory" { print $$2; exit }' $(PROGRAM_OUT)/rogue.lbl)

# These are not built with the workspace.
lint-engine:
	cargo clippy -p rogue-6502 --bin rogue --features apple2 --profile mos -- -D warnings
	@rustfmt --edition 2024 --check $(LOOSE_CRATES) cargo-apple2/template/*.rs cargo-apple2/tests/programs/*.rs
	rustfmt --edition 2024 < mos-codegen/library/floats.rs | diff mos-codegen/library/floats.rs -
	@for crate in $(LOOSE_CRATES); do RUSTC_BOOTSTRAP=1 clippy-driver --edition=2024 --crate-type=lib -Cpanic=abort \
		--emit=metadata --out-dir target/lint -D warnings $$crate || exit; done
	cargo fmt --manifest-path examples/hello-apple/Cargo.toml --check
	cargo clippy --manifest-path examples/hello-apple/Cargo.toml --target-dir target/hello-apple --all-targets -- -D warnings

kernel: $(BOOT_OBJECTS)
	@mkdir -p $(ENGINE)
	ld65 -C boot-6502/link.cfg -o $(ENGINE) -m build/boot/map -Ln build/boot/labels $(sort $^)

build/boot/%.o: boot-6502/%.s $(wildcard boot-6502/*.inc) apple2-hal/asm/hardware.inc
	@mkdir -p $(@D)
	ca65 -g -I apple2-hal/asm -o $@ $<
