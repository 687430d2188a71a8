//! Changing a save, through the game's own rules so that the piles stay whole.

use anyhow::{Context, Result, bail, ensure};
use apple2_disk::Image;
use rogue_6502::World;
use rogue_6502::actor::{ACTOR_COUNT, ALLY, ActorId, Field, Kind};
use rogue_6502::generate::plan::usual_param;
use rogue_6502::geometry::{Cell, SIDE};
use rogue_6502::script::{ANY_STATE, Access, Content, Var};
use rogue_6502::store::checksum::seal;
use rogue_6502::store::format_1;
use rogue_6502::store::head::{Head, Status};
use rogue_6502::tables::Flags;

use super::{GameDisk, Look, Save};
use crate::text::unknown;

/// The hero's variables that are the same in every dungeon, by the names that `edit` takes.
pub fn variables() -> Vec<(&'static str, Var)> {
    let named = Var::ALL
        .iter()
        .filter(|spec| spec.access == Access::Editable);
    named.map(|spec| (spec.word, spec.var)).collect()
}

/// The fields of an actor that are plain numbers.
pub(super) const FIELDS: [(&str, Field); 5] = [
    ("health", Field::Health),
    ("state", Field::State),
    ("timer", Field::Timer),
    ("param", Field::Param),
    ("facing", Field::Facing),
];

/// Changes, each written `WHAT=VALUE`. Cells are changed first, then actors, then the hero.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// Of the cells and actors. The current one, if none is given.
    pub level: Option<u8>,
    pub cells: Vec<String>,
    pub actors: Vec<String>,
    pub hero: Vec<String>,
}

struct Editor {
    world: Box<World>,
    look: Look,
    level: u8,
}

/// `image` with its saved run changed. What the game could not continue from is refused.
pub fn edit(image: &Image, edits: &Edits) -> Result<Image> {
    let disk = GameDisk::open(image)?;
    let (mut save, look) = (disk.save()?, Look::of(image)?);
    ensure!(save.has_run(), "there is no saved run");
    save.check(look.tables())?;
    let mut world = Box::new(World::EMPTY);
    world.tables.clone_from(look.tables());
    world.hero = save.head.hero;

    // An arrival that is still to be made would undo a move of the hero.
    let current = save.head.current;
    if let (Status::ARRIVING, Some(level)) =
        (save.head.status, &mut save.levels[usize::from(current)])
    {
        world.level.clone_from(level);
        world.enter_from(world.hero.level());
        world.arrive(current, &mut ());
        (**level).clone_from(&world.level);
        save.head.status = Status::PLAYING;
    }

    let number = edits.level.unwrap_or(world.hero.level());
    let level = save
        .levels
        .get_mut(usize::from(number))
        .and_then(Option::as_mut);
    let level = level.with_context(|| format!("level {number} has not been visited"))?;
    world.level.clone_from(level);
    let mut editor = Editor {
        world,
        look,
        level: number,
    };
    editor.apply("--cell", &edits.cells, Editor::cell)?;
    editor.apply("--actor", &edits.actors, Editor::actor)?;
    editor.apply("--hero", &edits.hero, Editor::hero)?;
    (**level).clone_from(&editor.world.level);
    save.head.hero = editor.world.hero;
    save.check(editor.look.tables())
        .context("the game could not continue from that")?;
    let mut states = save.to_bytes();
    if editor.look.is_format_1() {
        keep_format_1(&mut states, &disk.states()?, &save)?;
    }
    disk.with_states(&states)
}

/// Gives `states` the head of `original` again, with all that an edit can change.
fn keep_format_1(states: &mut [u8], original: &[u8], save: &Save) -> Result<()> {
    ensure!(
        save.format == format_1::VERSION,
        "the save is in format {}, which the game on this disk cannot read",
        save.format
    );
    let index = usize::from(save.layout().head());
    let block = &mut states.as_chunks_mut().0[index];
    let (new, mut old) = (
        Head::of(block),
        *format_1::Head::of(&original.as_chunks().0[index]),
    );
    let (vars, later) = new.hero.vars.split_at(format_1::VARIABLE_COUNT);
    ensure!(
        later.iter().all(|&value| value == 0),
        "the game on this disk has only {} variables",
        vars.len()
    );
    (old.status, old.levels) = (new.status, new.levels);
    old.hero.vars.copy_from_slice(vars);
    (old.hero.pockets, old.hero.quantities) = (new.hero.pockets, new.hero.quantities);
    old.hero.points = new.hero.points;
    *block = bytemuck::cast(old);
    seal(block, [0, 0]);
    Ok(())
}

fn number<T: TryFrom<u64>>(word: &str, most: u64) -> Result<T> {
    let number = word
        .trim()
        .parse()
        .ok()
        .filter(|&number: &u64| number <= most);
    let number = number.and_then(|number| T::try_from(number).ok());
    number.with_context(|| format!("{word:?} is not a number from 0 to {most}"))
}

fn cell(words: &str) -> Result<Cell> {
    let (x, y) = words.split_once(',').context("a cell is written X,Y")?;
    let most = u64::from(SIDE - 1);
    Ok(Cell {
        x: number(x, most)?,
        y: number(y, most)?,
    })
}

impl Editor {
    fn apply(
        &mut self,
        flag: &str,
        edits: &[String],
        change: fn(&mut Self, &str, &str) -> Result<()>,
    ) -> Result<()> {
        edits.iter().try_for_each(|edit| {
            let sides = edit.split_once('=').context("it has no =");
            let changed = sides.and_then(|(what, value)| change(self, what.trim(), value.trim()));
            changed.with_context(|| format!("{flag} {edit}"))
        })
    }

    fn is_static(&self, kind: Kind) -> bool {
        self.world.tables.flags(kind).contains(Flags::STATIC)
    }

    fn other_than_hero(&self, word: &str) -> Result<Kind> {
        let kind = self.look.kind(word)?;
        ensure!(kind != Kind::HERO, "there is only one player");
        Ok(kind)
    }

    /// Terrain replaces all in the cell but the hero. Any other kind is added to it.
    fn cell(&mut self, place: &str, kind: &str) -> Result<()> {
        let (cell, kind) = (cell(place)?, self.other_than_hero(kind)?);
        let full = "the level has no ID free";
        if !self.is_static(kind) {
            self.require_open(cell)?;
            let id = self.world.create(kind).context(full)?;
            self.world.level.actors[(Field::Param, id)] =
                usual_param(&self.world.tables, kind, self.level);
            self.world.place(id, cell);
            return Ok(());
        }
        let world = &mut self.world;
        let has_hero = world.hero_cell() == cell;
        for id in (1..ACTOR_COUNT).map(ActorId) {
            if world.level.actors.cell(id) == cell {
                world.remove(id);
            }
        }
        let terrain = world
            .level
            .actors
            .find(kind)
            .or_else(|| world.create(kind))
            .context(full)?;
        world.level.actors[(Field::Under, terrain)] = 0;
        world.level.set_top(cell, terrain);
        if has_hero {
            self.require_open(cell)?;
            self.world.place(ActorId::HERO, cell);
        }
        Ok(())
    }

    fn require_open(&self, cell: Cell) -> Result<()> {
        let flags = self.world.flags(self.world.level.top(cell));
        ensure!(
            !flags.contains(Flags::SOLID),
            "something solid is at {},{}",
            cell.x,
            cell.y
        );
        Ok(())
    }

    fn relocate(&mut self, id: ActorId, place: &str) -> Result<()> {
        let cell = cell(place)?;
        if cell != self.world.level.actors.cell(id) {
            self.require_open(cell)?;
            self.world.relocate(id, cell);
        }
        Ok(())
    }

    fn actor(&mut self, what: &str, value: &str) -> Result<()> {
        let (id, field) = what.split_once('.').context("write it as ID.FIELD=VALUE")?;
        let id = ActorId(number(id, (ACTOR_COUNT - 1).into())?);
        ensure!(
            self.world.is_changeable(id),
            "ID {} is the player's, terrain's or free",
            id.0
        );
        match field {
            "at" => self.relocate(id, value)?,
            "kind" if value == "none" => self.world.remove(id),
            "kind" => {
                let kind = self.other_than_hero(value)?;
                ensure!(!self.is_static(kind), "that kind is terrain: use --cell");
                self.world.transform(id, kind);
            }
            _ => {
                let names = FIELDS.iter().map(|(name, _)| *name).chain(["at", "kind"]);
                let found = FIELDS.iter().find(|(name, _)| *name == field);
                let &(_, field) = found.ok_or_else(|| unknown("field", field, names))?;
                let most = match field {
                    Field::State => ANY_STATE - 1,
                    Field::Facing => 3,
                    _ => u8::MAX,
                };
                self.world.level.actors[(field, id)] = match field {
                    Field::State if value.starts_with(char::is_alphabetic) => {
                        self.state(id, value)?
                    }
                    _ => number(value, most.into())?,
                };
            }
        }
        Ok(())
    }

    fn state(&self, id: ActorId, word: &str) -> Result<u8> {
        let states = self
            .look
            .glossary
            .states(self.world.level.actors.kind(id).0);
        let number = states
            .iter()
            .position(|state| *state == word.to_lowercase());
        let number =
            number.ok_or_else(|| unknown("state", word, states.iter().map(String::as_str)))?;
        Ok(number as u8 | self.world.level.actors[(Field::State, id)] & ALLY)
    }

    fn hero(&mut self, what: &str, value: &str) -> Result<()> {
        let hero = &mut self.world.hero;
        match what {
            "at" => self.relocate(ActorId::HERO, value)?,
            "points" => hero.points = number::<u16>(value, u16::MAX.into())?.to_le_bytes(),
            "give" => {
                let kind = self.other_than_hero(value)?;
                ensure!(!self.is_static(kind), "terrain cannot be carried");
                ensure!(self.world.hero.gain(kind, 1) == 0, "the pack is full");
            }
            _ => {
                let var = match what.parse() {
                    Ok(number) if Var(number) == Var::FLOOR => {
                        bail!("only the stairs change the level")
                    }
                    Ok(number @ ..Var::HERO_COUNT) => Var(number),
                    _ => self
                        .look
                        .variable(what, &variables(), &["at", "points", "give"])?,
                };
                let is_kind = var
                    .spec()
                    .is_some_and(|spec| spec.word == what && spec.content == Content::Equipment);
                hero[var] = match is_kind {
                    true => self.look.kind(value)?.0,
                    false => number(value, u8::MAX.into())?,
                };
                // The game cuts hit points back to the maximum.
                if var == Var::HP {
                    hero[Var::MAX_HP] = hero[Var::MAX_HP].max(hero[Var::HP]);
                }
            }
        }
        Ok(())
    }
}
