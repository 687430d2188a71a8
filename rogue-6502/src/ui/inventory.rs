//! The pages of what the hero carries and is.

use super::{Console, Lore, ROWS};
use crate::actor::{ActorId, Kind};
use crate::hero::POCKET_COUNT;
use crate::tables::{Features, Traits};
use crate::text::{COLUMNS, Message, NEW_LINE};
use crate::{Machine, World};

/// Beneath the last pocket.
const HINT_ROW: u8 = POCKET_COUNT + 3;
/// What the engine's own wording of `Message::EQUIPPED` takes.
const EQUIPPED_WIDTH: u8 = 9;

/// Lists the pockets by letter under `question`, and returns the chosen one.
pub fn choose<M: Machine>(
    console: &mut Console<M>,
    world: &mut World,
    lore: &mut impl Lore,
    question: Message,
) -> Option<u8> {
    console.open_page();
    console.print_message(world, question);
    console.put(NEW_LINE);
    for pocket in 0..POCKET_COUNT {
        list_pocket(console, world, pocket);
    }
    let mut explains = false;
    loop {
        console.clear_rows(HINT_ROW, HINT_ROW + 1);
        let hint = match explains {
            true => Message::ABOUT_WHICH,
            false => Message::ABOUT_HINT,
        };
        console.print_message(world, hint);
        let key = console.key();
        let (pocket, kind) = (
            key.wrapping_sub(b'A'),
            world.hero.kind_in(key.wrapping_sub(b'A')),
        );
        if matches!(key, b'?' | b'/') && !world.tables.is_format_1() {
            explains = true;
        } else if pocket >= POCKET_COUNT || kind == Kind::HERO {
            return None;
        } else if core::mem::take(&mut explains) {
            console.clear_rows(HINT_ROW + 1, ROWS);
            list_pocket(console, world, pocket);
            print_about(console, world, lore, kind);
        } else {
            return Some(pocket);
        }
    }
}

/// Prints a new row that says what `kind` does, or that the hero has yet to find that out.
pub fn print_about<M: Machine>(
    console: &mut Console<M>,
    world: &World,
    lore: &mut impl Lore,
    kind: Kind,
) {
    console.put(NEW_LINE);
    if world.name_of(kind).is_other == 0 {
        console.print_packed(world, lore.about(kind));
    } else {
        console.print_message(world, Message::UNTRIED);
    }
}

/// Adds to the row what the rules of a known `kind` tell of `id`, unless that would reach column `end`.
pub fn print_details<M: Machine>(
    console: &mut Console<M>,
    world: &mut World,
    id: ActorId,
    kind: Kind,
    end: u8,
) {
    let (row, start) = (console.row(), console.column());
    if world.name_of(kind).is_other == 0 {
        console.print_look(world, id, kind, b' ');
    }
    if console.column() >= end {
        console.locate(row, start);
        while console.column() < COLUMNS {
            console.put(b' ');
        }
        console.locate(row, start);
    }
}

fn list_pocket<M: Machine>(console: &mut Console<M>, world: &mut World, pocket: u8) {
    let (kind, charge) = (world.hero.kind_in(pocket), *world.hero.charge(pocket));
    if kind == Kind::HERO {
        return;
    }
    console.put(NEW_LINE);
    console.put(b'A' + pocket);
    console.locate(console.row(), 3);
    console.print_name(world, world.name_of(kind));
    let quantity = world.hero.quantities[usize::from(pocket % POCKET_COUNT)];
    if quantity > 1 {
        console.print_count(world, Message::QUANTITY, quantity);
    }
    let mut is_worn = world.hero.slot_of(pocket).is_some();
    if !world.tables.features(kind).contains(Features::SINGLE) {
    } else if world.tables.traits(kind).contains(Traits::AIMED) {
        console.print_count(world, Message::QUANTITY, charge);
    } else if charge.cast_signed() > 0 {
        console.print_count(world, Message::PLUS, charge);
    } else if charge != 0 && is_worn {
        console.print_count(world, Message::MINUS, charge.wrapping_neg());
        // Only what is in use shows a curse, and the row has no room to say both.
        is_worn = false;
    }
    let end = match is_worn {
        true => COLUMNS + 1 - EQUIPPED_WIDTH,
        false => COLUMNS,
    };
    print_details(console, world, ActorId::HERO, kind, end);
    if is_worn {
        console.print_message(world, Message::EQUIPPED);
    }
}

/// Shows what the hero's own rules have to say, and what is in use, until a key is pressed.
pub fn show_sheet<M: Machine>(console: &mut Console<M>, world: &mut World) {
    console.open_page();
    console.print_message(world, Message::STATUS);
    console.put(NEW_LINE);
    console.print_look(world, ActorId::HERO, Kind::HERO, NEW_LINE);
    list_worn(console, world);
    console.key();
}

/// Lists what is in use, after an empty row.
pub fn list_worn<M: Machine>(console: &mut Console<M>, world: &mut World) {
    console.put(NEW_LINE);
    for pocket in 0..POCKET_COUNT {
        if world.hero.slot_of(pocket).is_some() {
            list_pocket(console, world, pocket);
        }
    }
}

/// The first pocket with something that is aimed.
pub fn first_missile(world: &World) -> Option<u8> {
    (0..POCKET_COUNT)
        .find(|&pocket| (world.tables.traits(world.hero.kind_in(pocket))).contains(Traits::AIMED))
}
