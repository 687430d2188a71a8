//! The waits for the disk, in our emulator and again in MAME.

use anyhow::{Result, ensure};
use apple2_disk::Image;
use apple2_sim::{Apple2, Model};
use emulator_tests::mame;

use crate::playing::Playing;
use crate::profile::Profile;
use crate::report::Figures;
use crate::{Options, percentile};

/// Long enough for the drive to stop, as it does while a player thinks.
const PAUSE: u64 = 2_500_000;
const NEW_GAME: &[u8] = b"N1\r";

/// A key that uses the disk, pressed once the drive has stopped.
pub struct Wait {
    before: Playing,
    key: u8,
    cycles: u64,
}

impl Wait {
    pub fn after_a_pause(playing: &Playing, key: u8) -> Result<Self> {
        let mut before = playing.clone();
        before.apple.run(PAUSE)?;
        let cycles = before.clone().press(key)?;
        Ok(Self {
            before,
            key,
            cycles,
        })
    }

    fn in_mame(&self, image: &Image) -> Result<u64> {
        let mut apple = boot_in_mame(image)?;
        apple.type_keys(str::from_utf8(&self.before.keys)?)?;
        let screen = apple.text()?;
        ensure!(
            screen.trim() == self.before.apple.text().trim(),
            "MAME shows\n{screen}"
        );
        apple.run(PAUSE)?;
        apple.press(self.key.into())
    }
}

pub fn measure_median(
    figures: &mut Figures,
    options: &Options,
    image: &Image,
    name: &'static str,
    waits: &[Wait],
) -> Result<()> {
    let mut cycles = Vec::from_iter(waits.iter().map(|wait| wait.cycles));
    let median = percentile(&mut cycles, 50)?;
    figures.set(name, median);
    let (count, least, most) = (cycles.len(), cycles[0], cycles[cycles.len() - 1]);
    println!("{name}: {count} times, from {least} to {most} cycles");
    for wait in waits.iter().filter(|wait| wait.cycles == median).take(1) {
        if options.profile {
            let mut profile = Profile::default();
            profile.add(wait.before.apple.clone(), wait.key)?;
            profile.print();
        }
        if options.mame {
            println!("{name} in MAME: {}", wait.in_mame(image)?);
        }
    }
    Ok(())
}

/// A tune looks at the keyboard before each note, and the first look comes when the screen is done.
pub fn measure_start(figures: &mut Figures, options: &Options, image: &Image) -> Result<()> {
    let mut apple = Apple2::with_disk(Model::IIe, image.clone());
    apple.run_until(Apple2::PATIENCE, 100, |apple| {
        apple.shows("NEW GAME") && !apple.switches().text
    })?;
    let mut cycles = apple.cycles();
    figures.set("boot_to_title", cycles);
    for &key in NEW_GAME {
        apple.run(PAUSE)?;
        cycles += apple.press(key)?.to_next_poll;
    }
    ensure!(apple.shows("HP "), "no game began:\n{}", apple.text());
    figures.set("boot_to_play", cycles);
    if options.mame {
        start_in_mame(image)?;
    }
    Ok(())
}

/// The screen is looked at every few frames, so these figures are a little high.
fn start_in_mame(image: &Image) -> Result<()> {
    let mut apple = boot_in_mame(image)?;
    apple.wait_for_text("NEW GAME")?;
    let mut cycles = apple.cycles()?;
    println!("boot_to_title in MAME: {cycles}");
    for (&key, screen) in NEW_GAME.iter().zip([Some("SEED"), None, Some("HP ")]) {
        apple.wait_until_ready()?;
        apple.run(PAUSE)?;
        // Work goes on behind these two screens: loading, and then a tune.
        if let Some(text) = screen {
            let pressed = apple.cycles()?;
            apple.press_now(key.into())?;
            apple.wait_for_text(text)?;
            cycles += apple.cycles()? - pressed;
        } else {
            cycles += apple.press(key.into())?;
        }
    }
    println!("boot_to_play in MAME: {cycles}");
    Ok(())
}

fn boot_in_mame(image: &Image) -> Result<mame::Mame> {
    mame::Setup::new(mame::Model::IIe, mame::Roms::from_env()?).boot(image)
}
