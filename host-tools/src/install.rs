//! Copies a game from its own disk into a folder of another ProDOS volume.

use anyhow::{Context, Result, ensure};
use apple2_disk::{Entry, Error, FileOptions, Image, Placement, Volume};
use rogue_6502::store::{CONF_NAME, DATA_NAME, JOURNAL_NAME, PROGRAM_NAME as PROGRAM, STATES_NAME};

use crate::save::GameDisk;

/// No kernel: the other volume has one already.
pub(crate) const FILES: [&str; 5] = [PROGRAM, DATA_NAME, CONF_NAME, STATES_NAME, JOURNAL_NAME];
/// The longest path that a launcher can hand to a system program.
const MAX_PATH: usize = 64;

/// A volume with the game on it.
#[derive(Debug)]
pub struct Installed {
    pub image: Image,
    /// The full ProDOS path of the file to launch.
    pub program: String,
}

/// Adds the files of `game` to `folder` of `target`, creating the folder if need be.
///
/// No file that is already there is replaced or moved.
pub fn install(game: &Image, target: Image, folder: &str) -> Result<Installed> {
    let files = game_files(game).context("reading the game's disk")?;

    let mut volume = Volume::open(target)?;
    volume.check()?;
    let folder = full_path(&volume, folder)?;
    let program = format!("{folder}/{PROGRAM}");
    ensure!(
        program.len() <= MAX_PATH,
        "ProDOS cannot launch {program}: a path has at most {MAX_PATH} characters"
    );
    let starter = first_system_program(&volume)?;
    create_folders(&mut volume, &folder)?;
    check_room(&volume, &folder, &files)?;

    for (file, contents) in files {
        let options = FileOptions {
            file_type: file.file_type,
            aux_type: file.aux_type,
            placement: Placement::FirstFree,
        };
        let path = format!("{folder}/{}", file.name);
        volume.add_file(&path, &contents, &options)?;
    }
    if let Some(starter) = starter {
        ensure!(
            first_system_program(&volume)?.as_ref() == Some(&starter),
            "the disk would start {PROGRAM} instead of {starter}: name a folder for the game"
        );
    }
    Ok(Installed {
        image: volume.into_image(),
        program,
    })
}

/// From whichever folder holds them.
fn game_files(image: &Image) -> Result<Vec<(Entry, Vec<u8>)>> {
    let disk = GameDisk::open(image)?;
    let read = |name| {
        let path = format!("{}{name}", disk.folder());
        Ok((disk.volume().entry(&path)?, disk.volume().read_file(&path)?))
    };
    FILES.into_iter().map(read).collect()
}

/// The volume that a full path such as `/VOLUME/FOLDER` names.
pub fn volume_of(folder: &str) -> Option<&str> {
    folder
        .strip_prefix('/')?
        .split('/')
        .find(|name| !name.is_empty())
}

/// `/VOLUME/FOLDER`, whether or not `folder` starts with the volume's name.
fn full_path(volume: &Volume, folder: &str) -> Result<String> {
    let folder = folder.to_ascii_uppercase();
    let named = volume_of(&folder);
    if let Some(name) = named.filter(|&name| name != volume.name()) {
        let (name, known) = (name.into(), vec![volume.name().into()]);
        return Err(Error::NoSuchVolume { name, known }.into());
    }
    let names = folder.split('/').filter(|name| !name.is_empty());
    let names = names.skip(named.is_some().into());
    Ok(names.fold(format!("/{}", volume.name()), |path, name| {
        path + "/" + name
    }))
}

fn create_folders(volume: &mut Volume, folder: &str) -> Result<()> {
    let ends = folder.match_indices('/').map(|(at, _)| at);
    for end in ends.chain([folder.len()]) {
        match volume.list(&folder[..end]) {
            Err(Error::NotFound(_)) => volume.create_directory(&folder[..end])?,
            listed => drop(listed?),
        }
    }
    Ok(())
}

fn check_room(volume: &Volume, folder: &str, files: &[(Entry, Vec<u8>)]) -> Result<()> {
    for present in volume.list(folder)? {
        ensure!(
            !FILES.contains(&present.name.as_str()),
            "{folder} already has {}, and may hold a saved game: name another folder",
            present.name
        );
    }
    let needed: usize = files
        .iter()
        .map(|(file, _)| Placement::blocks_for(file.len))
        .sum();
    let free = volume.free_blocks()?;
    ensure!(
        needed <= free,
        "the game needs {needed} blocks and {free} are free"
    );
    Ok(())
}

/// The program that ProDOS runs when it has booted.
fn first_system_program(volume: &Volume) -> Result<Option<String>> {
    let system_type = FileOptions::system().file_type;
    let starts = |file: &Entry| file.file_type == system_type && file.name.ends_with(".SYSTEM");
    Ok(volume
        .list("")?
        .into_iter()
        .find(starts)
        .map(|file| file.name))
}

#[cfg(test)]
mod tests {
    use apple2_disk::Container;

    use super::*;

    /// Each file is three blocks of its own initial.
    fn disk(container: Container, name: &str, files: &[&str]) -> Volume {
        let blank = Image::blank(container, container.usual_blocks()).unwrap();
        let mut volume = Volume::format(blank, name, name.as_bytes()).unwrap();
        for file in files {
            let contents = [file.as_bytes()[0]; 1024];
            volume
                .add_file(file, &contents, &FileOptions::system())
                .unwrap();
        }
        volume
    }

    fn install_on(target: &Volume, folder: &str) -> Result<Installed> {
        let game = disk(Container::Po, "ROGUE", &[&["KERNEL"], &FILES[..]].concat());
        install(game.image(), target.image().clone(), folder)
    }

    #[test]
    fn the_game_arrives_and_other_files_stay_as_they_were() {
        for container in Container::ALL {
            let before = disk(container, "MINE", &["PRODOS", "BASIC.SYSTEM"]);
            let installed = install_on(&before, "games/rogue").unwrap();
            assert_eq!(installed.program, "/MINE/GAMES/ROGUE/ROGUE.SYSTEM");
            assert_eq!(installed.image.container(), container);
            let after = Volume::open(installed.image).unwrap();
            let files = after.list("GAMES/ROGUE").unwrap();
            assert!(files.iter().map(|file| &file.name).eq(FILES));
            assert_eq!(after.read_file("GAMES/ROGUE/STATES").unwrap(), [b'S'; 1024]);
            assert_eq!(after.list("").unwrap()[..2], before.list("").unwrap());
            let old = ["PRODOS", "BASIC.SYSTEM"].map(|name| before.file_blocks(name).unwrap());
            for block in old.iter().flat_map(|file| file.all()).chain([0, 1]) {
                let read = |volume: &Volume| volume.image().read_block(block).unwrap();
                assert_eq!(read(&after), read(&before));
            }
        }
    }

    #[test]
    fn an_installed_game_moves_on_without_its_neighbours() {
        let first = install_on(&disk(Container::Po, "OLD", &["OTHER"]), "GAMES").unwrap();
        let target = disk(Container::Po, "NEW", &[]).into_image();
        let moved = Volume::open(install(&first.image, target, "/").unwrap().image).unwrap();
        let files = moved.list("").unwrap();
        assert!(files.iter().map(|file| &file.name).eq(FILES));
    }

    #[test]
    fn a_folder_can_be_written_in_several_ways() {
        let target = disk(Container::Po, "MINE", &[]);
        for (folder, path) in [
            ("/mine/a/", "/MINE/A"),
            ("A", "/MINE/A"),
            ("MINE", "/MINE/MINE"),
            ("/MINE", "/MINE"),
            ("/", "/MINE"),
        ] {
            let program = install_on(&target, folder).unwrap().program;
            assert_eq!(program, format!("{path}/{PROGRAM}"));
        }
    }

    #[test]
    fn refusals_name_their_cause() {
        let mine = |files| disk(Container::Po, "MINE", files);
        let mut full = mine(&[]);
        full.add_file("BIG", &[0; 266 * 512], &FileOptions::system())
            .unwrap();
        let mut with_gap = mine(&["OLD", "BASIC.SYSTEM"]);
        with_gap.delete("OLD").unwrap();
        for (target, folder, words) in [
            (mine(&["STATES"]), "/", "already has STATES"),
            (mine(&["GAMES"]), "GAMES/ROGUE", "not a directory"),
            (mine(&[]), "/OTHER/GAMES", "no volume /OTHER, only /MINE"),
            (mine(&[]), "MY GAMES", "not a ProDOS name"),
            (mine(&[]), &"FOLDER/".repeat(7), "at most 64"),
            (full, "ROGUE", "needs 15 blocks and 3 are free"),
            (with_gap, "/", "instead of BASIC.SYSTEM"),
        ] {
            let message = install_on(&target, folder).unwrap_err().to_string();
            assert!(message.contains(words), "{message}");
        }
    }
}
