//! The balance of the default dungeon, as the bot finds it.
//!
//! The stated bounds are for 1,000 seeds, which `ROGUE_LONG` plays. A short run allows for chance.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::Result;
use emulator_tests::bot::{Bot, Outcome, Run, Style};

const KITS: u8 = 4;

fn is_long() -> bool {
    std::env::var_os("ROGUE_LONG").is_some()
}

fn seeds() -> RangeInclusive<u32> {
    1..=if is_long() { 1000 } else { 20 }
}

fn play(bot: &Bot, seed: u32, kit: u8, style: Style) -> Result<Run> {
    let run = bot.play(seed, kit, style)?;
    // A II+ has no lower case, and the bot needs no control key but Return and Esc.
    let on_a_ii_plus = |key: &u8| matches!(key, b' '..=b'Z' | b'\r' | 0x1B);
    assert!(run.keys.iter().all(on_a_ii_plus), "seed {seed}");
    Ok(run)
}

/// Fails if the bot got stuck in any game.
fn percent_won(runs: &[Run]) -> f64 {
    let stuck = runs.iter().filter(|run| run.outcome == Outcome::Stuck);
    let stuck = Vec::from_iter(stuck.map(|run| (run.seed, &run.last_screen)));
    assert!(stuck.is_empty(), "stuck: {stuck:#?}");
    let won = runs.iter().filter(|run| run.outcome == Outcome::Won);
    100.0 * won.count() as f64 / runs.len() as f64
}

/// Prints how often each of `names` comes, and gives the percentage of the commonest.
fn largest_share<'a>(what: &str, names: impl Iterator<Item = &'a str>) -> f64 {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_insert(0) += 1);
    let (most, all) = (counts.values().max().unwrap(), counts.values().sum::<u32>());
    println!("{what}, of {all}: {counts:?}");
    100.0 * f64::from(*most) / f64::from(all)
}

#[test]
fn sweep_every_kit_wins_some_games_and_nothing_decides_most_of_them() -> Result<()> {
    let (bot, mut runs, mut rates) = (Bot::new()?, Vec::new(), Vec::new());
    for kit in 0..KITS {
        let games = seeds().map(|seed| play(&bot, seed, kit, Style::Exploring));
        let games: Vec<Run> = games.collect::<Result<_>>()?;
        rates.push(percent_won(&games));
        runs.extend(games);
    }
    let ending = |outcome| Vec::from_iter(runs.iter().filter(|run| run.outcome == outcome));
    let (wins, deaths) = (ending(Outcome::Won), ending(Outcome::Died));
    let killer = |run: &&'_ Run| -> String {
        let mut lines = run.last_screen.lines();
        let killer = lines.find_map(|line| line.strip_prefix("KILLED BY: "));
        killer.expect("a cause of death").into()
    };
    let killers = Vec::from_iter(deaths.iter().map(killer));
    let killer = largest_share("Deaths", killers.iter().map(String::as_str));
    let weapons = wins
        .iter()
        .map(|run| run.weapon.as_deref().unwrap_or("none"));
    let weapon = largest_share("Wins", weapons);
    let mut keys = Vec::from_iter(wins.iter().map(|run| run.keys.len()));
    keys.sort_unstable();
    let median = keys[keys.len() / 2];
    println!("The kits win {rates:?} percent, in a median of {median} keys.");

    let (rate, margin) = if is_long() {
        (15.0..=55.0, 0.0)
    } else {
        (5.0..=70.0, 15.0)
    };
    assert!(rates.iter().all(|won| rate.contains(won)), "{rates:?}");
    assert!((15.0..=55.0).contains(&percent_won(&runs)));
    assert!(killer <= 25.0 + margin, "one cause has {killer}% of deaths");
    assert!(weapon <= 40.0 + margin, "one weapon ends {weapon}% of wins");
    assert!(median < 2000, "the median win takes {median} keys");
    Ok(())
}

#[test]
fn sweep_running_for_the_stairs_hardly_ever_wins() -> Result<()> {
    let bot = Bot::new()?;
    let runs = seeds().map(|seed| play(&bot, seed, (seed % 4) as u8, Style::Hasty));
    let won = percent_won(&runs.collect::<Result<Vec<_>>>()?);
    println!("Running wins {won} percent.");
    assert!(won < 5.0, "won {won}%");
    Ok(())
}
