//! A step keeps notes and draws only differences. Neither may show, or change the game.

use std::collections::BTreeMap;
use std::sync::mpsc;

use a2rogue::pack::Pack;
use a2rogue::save::host_game;
use anyhow::{Context, Result};
use apple2_disk::Image;
use emulator_tests::bot::{Bot, Outcome, Status};
use emulator_tests::replay::{HostRun, expect_same_states};
use rogue_6502::actor::Kind;
use rogue_6502::host::{Display, until_stopped};
use rogue_6502::machine::{DIM, Screen};
use rogue_6502::tables::Column;

/// Coming back from help, the game works out and draws everything afresh.
const START_AFRESH: &[u8] = b"?\x1b";
/// The view always has this many rows above and below the hero.
const ROWS_IN_VIEW: isize = 3;

fn awaits_command(display: &Display) -> bool {
    let alive = Status::read(display).is_some_and(|status| status.hp > 0);
    let text = display.visible_text();
    let asks = ["WHICH", "MORE: RETURN", "Y OR N"]
        .iter()
        .any(|words| text.contains(words));
    display.screen == Screen::Mixed && alive && !asks
}

/// The lit tiles, by their offset from the hero's.
fn lit(display: &Display, hero: u8) -> Result<BTreeMap<(isize, isize), u8>> {
    let rows = (0..).zip(&display.view);
    let cells = rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, &tile)| (x, y, tile)));
    let cells: Vec<(isize, isize, u8)> = cells.filter(|cell| cell.2 & DIM == 0).collect();
    let &(left, top, _) = cells
        .iter()
        .find(|cell| cell.2 == hero)
        .context("no hero in view")?;
    let near = cells
        .iter()
        .filter(|cell| (cell.1 - top).abs() <= ROWS_IN_VIEW);
    Ok(near
        .map(|&(x, y, tile)| ((x - left, y - top), tile))
        .collect())
}

/// A rest ends when a monster shows, which depends on where the view is, so each becomes its turns.
fn without_rests(image: &Image, keys: &[u8]) -> Result<Vec<u8>> {
    const WAIT: &[u8] = b"\x1b ";
    let (sender, plainer) = mpsc::channel();
    let (mut game, mut keys) = (host_game(image)?, Vec::from(keys).into_iter());
    let waiter = sender.clone();
    game.machine_mut().onlooker = Some(Box::new(move |_, _, waits_for_key| {
        if !waits_for_key {
            waiter.send(WAIT.to_vec()).unwrap();
        }
    }));
    game.machine_mut().player = Some(Box::new(move |display| {
        let key = keys.next()?;
        let rests = key == b'R' && awaits_command(display);
        sender
            .send(if rests { WAIT.into() } else { vec![key] })
            .ok()?;
        Some(key)
    }));
    let Err(_stop) = until_stopped(|| game.run());
    Ok(plainer.try_iter().flatten().collect())
}

#[test]
fn starting_afresh_before_every_command_changes_neither_the_view_nor_the_game() -> Result<()> {
    let compiled = Pack::default_dungeon().compile()?;
    let hero = compiled.dungeon.tables.get(Column::Tile, Kind::HERO);
    let image = compiled.host_image()?;
    let keys = without_rests(&image, &Bot::new()?.first_run(Outcome::Won)?.keys)?;
    let plain = HostRun::new(&image, &keys)?;

    assert!(
        plain.screens[keys.len()]
            .visible_text()
            .starts_with("VICTORY")
    );

    let (mut longer, mut pairs) = (Vec::new(), Vec::new());
    for (index, &key) in keys.iter().enumerate() {
        if awaits_command(&plain.screens[index]) {
            longer.extend(START_AFRESH);
            pairs.push((index, longer.len()));
        }
        longer.push(key);
    }
    let afresh = HostRun::new(&image, &longer)?;
    assert!(pairs.len() > keys.len() / 2);
    for (index, later) in pairs {
        let (found, wanted) = (&plain.screens[index], &afresh.screens[later]);
        assert_eq!(lit(found, hero)?, lit(wanted, hero)?, "before key {index}");
    }
    expect_same_states(&plain.disk, &afresh.disk)
}
