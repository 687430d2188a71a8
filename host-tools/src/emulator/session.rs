//! One machine with one disk in it.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use apple2_disk::{Image, ImageFile};
use apple2_sim::{Apple2, Config, Disk, Drive, Model, Monitor, Roms, Stop};
use rogue_6502_player::Failure;

use super::memory::Memory;
use super::{Keys, Trace};
use crate::glossary::Glossary;
use crate::output;

/// The emulated models, as the command line names them.
#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum MachineName {
    /// Apple II+ with 48K
    #[value(name = "ii+48k")]
    IIPlus48K,
    /// Apple II+ with 64K
    #[value(name = "ii+")]
    IIPlus,
    /// Apple IIe
    #[value(name = "iie")]
    IIe,
    /// Enhanced Apple IIe
    #[value(name = "iie-enhanced")]
    IIeEnhanced,
    /// Apple IIc
    #[value(name = "iic")]
    IIc,
    /// Apple IIgs
    #[value(name = "iigs")]
    IIgs,
}

impl From<MachineName> for Model {
    fn from(name: MachineName) -> Self {
        match name {
            MachineName::IIPlus48K => Self::IIPlus48K,
            MachineName::IIPlus => Self::IIPlus,
            MachineName::IIe => Self::IIe,
            MachineName::IIeEnhanced => Self::IIeEnhanced,
            MachineName::IIc => Self::IIc,
            MachineName::IIgs => Self::IIgs,
        }
    }
}

/// The machines that an owner's ROMs may be for, the default first.
const MODELS_WITH_ROMS: [Model; 3] = [Model::IIe, Model::IIeEnhanced, Model::IIPlus];

/// The choice of machine and monitor.
#[derive(Clone, Debug, Default, clap::Args)]
pub struct Setup {
    /// The Apple II to emulate [default: iie, or the one whose ROM is in --roms]
    #[arg(long, value_enum)]
    machine: Option<MachineName>,
    /// A folder with your copies of Apple's ROMs, named as for AppleWin or MAME. Most disks other
    /// than ours need them
    #[arg(long, value_name = "DIR")]
    roms: Option<PathBuf>,
    /// Show the screen on a monochrome monitor
    #[arg(long)]
    monochrome: bool,
}

impl Setup {
    /// Switches on, with `image` in the drive.
    pub fn start(&self, image: Image) -> Result<Session> {
        let disk = Disk::from(image);
        Ok(Session {
            drive: Drive::usual_for(&disk),
            apple: Apple2::with_disk(self.config()?, disk),
            monitor: if self.monochrome {
                Monitor::Monochrome
            } else {
                Monitor::Colour
            },
            trace: None,
            writes_seen: 0,
            unsaved: false,
        })
    }

    /// Switches on, with the image in `file` in the drive. `volume` chooses among those of a card.
    pub fn load(&self, file: &mut ImageFile, volume: Option<&str>) -> Result<Session> {
        let image = file.read(volume);
        let image = image.with_context(|| format!("cannot open {}", file.path().display()))?;
        self.start(image)
    }

    fn config(&self) -> Result<Config> {
        let chosen = self.machine.map(Model::from);
        let Some(folder) = &self.roms else {
            return Ok(chosen.unwrap_or_default().into());
        };
        let with_roms = |model: Model| {
            let roms = Some(Roms::load(folder, model)?);
            std::io::Result::Ok(Config {
                roms,
                ..model.into()
            })
        };
        let is_there = |&model: &Model| {
            !with_roms(model).is_err_and(|error| error.kind() == ErrorKind::NotFound)
        };
        let model = chosen.or_else(|| MODELS_WITH_ROMS.into_iter().find(is_there));
        with_roms(model.unwrap_or_default()).context("cannot use --roms")
    }
}

/// A machine, the disk it booted from, and its monitor.
pub struct Session {
    pub apple: Apple2,
    pub monitor: Monitor,
    pub trace: Option<Trace>,
    drive: Drive,
    /// How many of the machine's writes have been accounted for.
    writes_seen: usize,
    unsaved: bool,
}

impl Session {
    /// From now on, notes each rule that fires.
    pub fn start_trace(&mut self, glossary: Glossary) -> Result<()> {
        self.trace = Some(Trace::new(Memory::of(&self.image()?)?, glossary)?);
        Ok(())
    }

    /// Runs until the program waits for a key.
    pub fn run_until_ready(&mut self) -> Result<()> {
        let mut limit = Apple2::PATIENCE;
        if self.trace.is_some() {
            match self.run_until(limit, 1, Apple2::is_waiting_for_key) {
                Err(error) if !matches!(error.stop, Stop::Timeout(_)) => {
                    return Err(stopped(error));
                }
                _ => limit = 0,
            }
        }
        self.apple
            .wait_for_key_within(limit)
            .map(drop)
            .map_err(stopped)
    }

    /// As [`Apple2::run_until`], with the trace.
    pub(super) fn run_until(
        &mut self,
        limit: u64,
        interval: u64,
        done: impl Fn(&Apple2) -> bool,
    ) -> apple2_sim::Result<()> {
        let Some(trace) = &mut self.trace else {
            return self.apple.run_until(limit, interval, done);
        };
        trace.announce(&mut self.apple);
        let mut due = 0;
        self.apple.run_until(limit, 1, |apple| {
            trace.observe(apple);
            let is_due = apple.cycles() >= due;
            if is_due {
                due = apple.cycles() + interval;
            }
            is_due && done(apple)
        })
    }

    pub fn type_keys(&mut self, keys: &Keys) -> Result<()> {
        for (number, &key) in (1..).zip(&keys.0) {
            let which = || format!("at key {number}, {:?}", char::from(key.code()));
            self.run_until_ready().with_context(which)?;
            self.apple
                .key_down(key)
                .map_err(stopped)
                .with_context(which)?;
            self.run_until_ready().with_context(which)?;
        }
        Ok(())
    }

    pub fn power_cycle(&mut self) {
        self.unsaved = self.has_unsaved_writes();
        self.writes_seen = 0;
        self.apple.power_cycle();
    }

    pub fn write_protect(&mut self) {
        if let Some(disk) = self.apple.disk_mut(self.drive) {
            disk.set_write_protected(true);
        }
    }

    pub fn has_unsaved_writes(&self) -> bool {
        self.unsaved || self.apple.writes().len() > self.writes_seen
    }

    /// The disk as it is now.
    pub fn image(&self) -> Result<Image> {
        Ok(self
            .apple
            .disk(self.drive)
            .context("the drive is empty")?
            .image()?)
    }

    /// Stores the disk in `file`, if it has been written to since it was last stored.
    pub fn save(&mut self, file: &mut ImageFile) -> Result<()> {
        if self.has_unsaved_writes() {
            output::store(file, &self.image()?)?;
        }
        (self.writes_seen, self.unsaved) = (self.apple.writes().len(), false);
        Ok(())
    }

    pub fn screenshot(&self, path: &Path) -> Result<()> {
        let png = self.apple.frame(self.monitor).to_png();
        output::write(path, &png)
    }
}

/// Leaves out the screen, which the commands show for themselves.
pub(super) fn stopped(error: apple2_sim::Error) -> anyhow::Error {
    let advice = match error.stop {
        Stop::RomCall => ". This disk needs Apple's ROMs: name a folder with yours in --roms",
        _ => "",
    };
    anyhow!("{}{advice}", Failure::Stopped(error))
}
