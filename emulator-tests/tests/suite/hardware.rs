//! The game's hardware layer: panics, the stack, tiles and the speaker.

use anyhow::{Context, Result};
use apple2_sim::{Apple2, CYCLES_PER_SECOND, Model};
use rogue_6502::Machine;
use rogue_6502::geometry::Cell;
use rogue_6502::host::HostMachine;
use rogue_6502::machine::{DIM, MIDDLE_LINES, SKIPPED, TILE_SIZE};
use rogue_6502::rng::Rng;

use crate::game::{FLOPPY, HIRES_PAGE, TOUR, at_title, in_play, type_until_play};
use crate::probe::{engine_file, pattern};

/// Free for a test's own code while text shows.
const SPARE: u16 = 0x3000;
const JSR: u8 = 0x20;

fn address_of(label: &str) -> Result<u16> {
    let symbols = String::from_utf8(engine_file("ROGUE.sym")?)?;
    let mut pairs = symbols.lines().filter_map(|line| line.split_once(' '));
    let (address, _) = pairs
        .find(|pair| pair.1 == label)
        .context("no such label")?;
    Ok(u16::from_str_radix(address, 16)?)
}

/// Code that loads A, X and Y, and calls a routine.
fn call_of(routine: u16, [a, x, y]: [u8; 3]) -> [u8; 10] {
    let [low, high] = routine.to_le_bytes();
    [0xA9, a, 0xA2, x, 0xA0, y, JSR, low, high, 0x60]
}

/// The addresses of each resident function, from the file that the docs send a player to.
fn functions() -> Result<Vec<std::ops::Range<usize>>> {
    let symbols = String::from_utf8(engine_file("ROGUE.symbols")?)?;
    let range = |line: &str| match line.split('\t').collect::<Vec<_>>()[..] {
        [start, size, "CODE", ..] => {
            let start = usize::from_str_radix(start, 16).ok()?;
            Some(start..start + size.parse::<usize>().ok()?)
        }
        _ => None,
    };
    Ok(symbols.lines().filter_map(range).collect())
}

#[test]
fn a_panic_shows_an_address_in_its_function_and_writes_nothing() -> Result<()> {
    let playing = in_play(Model::IIPlus, FLOPPY)?;
    let [low, high] = address_of("mos_panic")?.to_le_bytes();
    let mut panics = 0;
    for function in functions()? {
        let is_panic = |&at: &usize| playing.ram()[at..].starts_with(&[JSR, low, high]);
        let Some(site) = function.clone().find(is_panic) else {
            continue;
        };
        let mut apple = playing.clone();
        apple.jump(site as u16);
        apple.run(CYCLES_PER_SECOND / 10)?;
        let row = &apple.text_lines()[23];
        let code = row.strip_prefix("PANIC ").context("no code")?;
        assert!(function.contains(&usize::from_str_radix(&code[..4], 16)?));
        panics += 1;
        if panics == 1 {
            apple.key_down(b'S')?;
            apple.run(5 * CYCLES_PER_SECOND)?;
            apple.ctrl_reset();
            apple.wait_for_key()?;
            assert!(!apple.shows("PANIC"));
            assert_eq!(apple.writes().len(), playing.writes().len());
        }
    }
    assert!(panics > 0, "no function can panic");
    Ok(())
}

#[test]
fn the_stack_stays_within_its_bound() -> Result<()> {
    /// `stack` in the game's Cargo.toml, and what the kernel adds.
    const BOUND: u16 = 48 + 21;
    let mut apple = at_title(Model::IIe, FLOPPY)?;
    apple.take_lowest_stack_pointer();
    type_until_play(&mut apple, "N\n")?;
    apple.type_keys(TOUR)?;
    let lowest = 0x100 + u16::from(apple.take_lowest_stack_pointer());
    assert!(lowest >= 0x1FF - BOUND, "{lowest:04X}");
    Ok(())
}

#[test]
fn the_blitter_draws_what_the_host_draws() -> Result<()> {
    let mut apple = at_title(Model::IIe, FLOPPY)?;
    let mut host = HostMachine::default();
    let mut bytes: Vec<u8> = (0..8).flat_map(pattern).collect();
    // Tile 0 is blank, and tile 1 a speck.
    let middle = TILE_SIZE + 2 * usize::from(MIDDLE_LINES[0]);
    bytes[..middle].fill(0);
    bytes[middle + 2 * MIDDLE_LINES.len()..2 * TILE_SIZE].fill(0);
    let tiles = bytes.as_chunks::<TILE_SIZE>().0;
    for (number, picture) in (0..).zip(tiles) {
        host.set_tile(number, picture);
    }
    // On the 6502, byte n of every tile lies together.
    let strips = (0..TILE_SIZE).flat_map(|n| tiles.iter().map(move |tile| tile[n]));
    let strips = Vec::from_iter(strips);
    let (in_main, in_card) = strips.split_at(8 * tiles.len());
    apple.call(address_of("select_card")?, 100)?;
    apple.poke(address_of("tiles")?, in_main);
    apple.poke(address_of("card_tiles")?, in_card);
    let call = |apple: &mut Apple2, routine: &str, arguments| -> Result<u8> {
        const TEXT_PAGE: u16 = 0x400;
        apple.poke(TEXT_PAGE, &call_of(address_of(routine)?, arguments));
        apple.call(TEXT_PAGE, 20_000)?;
        Ok(apple.registers().a)
    };
    call(&mut apple, "forget_tiles", [1, 0, 0])?;
    host.hires_page().copy_from_slice(&apple.ram()[HIRES_PAGE]);
    // The blitter's own record lies in the last 32 bytes of ten pages.
    let is_record = |at: usize| at % 256 >= 0xE0 && at / 256 % 4 >= 2 && at < 5 * 0x400;
    // Few tiles, so that each often comes over each other, lit or dim.
    let mut rng: Rng = bytemuck::zeroed();
    let tile = |rng: &mut Rng| [0, 1, 2, 126][usize::from(rng.below(4))] | rng.byte() & DIM;
    for turn in 0..3000 {
        if turn % 100 == 0 {
            // The corner can lie off the level.
            let [x, y] = [(); 2].map(|()| rng.below(64).wrapping_sub(10));
            let mirrored = turn >= 1500;
            if turn == 1500 {
                call(&mut apple, "forget_tiles", [1, 0, 0])?;
            }
            call(&mut apple, "place_view", [x, y, mirrored.into()])?;
            host.place_view(Cell { x, y }, mirrored);
        }
        // The last column and row are out of view.
        let (column, row, first) = (rng.below(21), rng.below(11), tile(&mut rng));
        let (x, y) = (
            host.corner.x.wrapping_add(column),
            host.corner.y.wrapping_add(row),
        );
        call(&mut apple, "draw_tile", [x, first, y])?;
        host.draw_tile(Cell { x, y }, first);
        if turn % 10 == 0 {
            call(&mut apple, "draw_badge", [x, 3, y])?;
            host.draw_badge(Cell { x, y }, 3);
        } else if turn % 10 == 1 && row < 10 {
            let mut tiles = [0; 20].map(|_| tile(&mut rng));
            tiles[usize::from(rng.below(20))] = SKIPPED;
            let [low, high] = 0x480_u16.to_le_bytes();
            apple.poke(0x480, &tiles);
            apple.poke(address_of("mos_args")?, &[column]);
            let stop = call(&mut apple, "draw_row", [low, high, y])?;
            assert_eq!(stop, host.draw_row(y, &tiles, column).unwrap_or(u8::MAX));
        }
        let pairs = apple.ram()[HIRES_PAGE].iter().zip(host.hires_page());
        let mut differences = pairs.enumerate().filter(|(_, (a, b))| a != b);
        assert!(differences.all(|(at, _)| is_record(at)), "turn {turn}");
    }
    Ok(())
}

#[test]
fn tones_have_their_pitch_and_length() -> Result<()> {
    let mut apple = at_title(Model::IIgs, FLOPPY)?;
    for (period, length) in [(1, 1), (37, 3), (255, 255), (0, 5), (100, 0)] {
        apple.poke(SPARE, &call_of(address_of("tone")?, [period, length, 0]));
        apple.take_speaker_toggles();
        let start = apple.time();
        apple.call(SPARE, 5_000_000)?;
        let (cycles, wanted) = (apple.time() - start, 16_384 * u64::from(length));
        assert!(cycles.abs_diff(wanted) <= 80 + wanted / 200, "{cycles}");
        let toggles = apple.take_speaker_toggles();
        let rounds = 1024 * usize::from(length);
        assert_eq!(
            toggles.len(),
            rounds.checked_div(period.into()).unwrap_or(0)
        );
        let in_tune = |pair: &[u64]| (pair[1] - pair[0]).abs_diff(16 * u64::from(period)) <= 16;
        assert!(toggles.windows(2).all(in_tune));
    }
    Ok(())
}

#[test]
fn the_kernel_may_spoil_the_zero_page_that_prodos_does() -> Result<()> {
    const ENTRY: u16 = 0xBF01;
    const UNUSED: u16 = 0xBFC0;
    let mut apple = in_play(Model::IIe, FLOPPY)?;
    // Fills $3A to $4F with $EE, and goes on to the kernel.
    let fill = [0xA2, 0x15, 0xA9, 0xEE, 0x95, 0x3A, 0xCA, 0x10, 0xFB, 0x4C];
    let kernel = [apple.peek(ENTRY), apple.peek(ENTRY + 1)];
    apple.poke(UNUSED, &[&fill[..], &kernel].concat());
    apple.poke(ENTRY, &UNUSED.to_le_bytes());
    apple.type_keys("S")?;
    apple.power_cycle();
    apple.type_keys("C")?;
    assert!(apple.shows("HP "), "{}", apple.text());
    Ok(())
}
