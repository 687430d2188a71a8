//! The dungeon's text: how it is numbered and packed.
//!
//! A string's bytes are upper-case ASCII (32 to 95), the codes below, or, from 128 up, a pair of
//! such bytes from the table in `tables`. Pairs nest.

use bytemuck::{Pod, Zeroable};

use crate::actor::Kind;
use crate::script::Format;
use crate::tables::{GUISE_COUNT, List};

pub const NEW_LINE: u8 = b'\n';
/// Stands for the name of the message's subject.
pub const SUBJECT: u8 = 0x60;
/// Stands for the message's number.
pub const NUMBER: u8 = 0x61;
/// `COUNTER + n` stands for the value of hero variable `n`, below 16.
pub const COUNTER: u8 = 0x70;
pub const PAIR: u8 = 0x80;

pub const COLUMNS: u8 = 40;
/// The longest name. With it filled in, a message must fit two lines of [`COLUMNS`].
pub const NAME_LIMIT: u8 = 22;

/// The name of a kind, or else a guise or another cause of death. Saves hold these two bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Name {
    pub index: u8,
    /// 0 for a kind's.
    pub is_other: u8,
}

impl Name {
    /// For a message that has no subject.
    pub const NONE: Self = Self::of(Kind::HERO);
    /// In place of a killer. No kind has this number.
    pub const ESCAPED: Self = Self::of(Kind(u8::MAX));
    /// What kills under the drain challenge.
    pub const DRAIN: Self = Self::cause(0);

    pub const fn of(kind: Kind) -> Self {
        Self {
            index: kind.0,
            is_other: 0,
        }
    }

    /// Other name 0 is not used, so that a byte can hold one of these or nothing.
    pub const fn other(index: u8) -> Self {
        Self { index, is_other: 1 }
    }

    pub const fn guise(number: u8) -> Self {
        Self::other(number.wrapping_add(1))
    }

    pub const fn cause(number: u8) -> Self {
        Self::other(number.wrapping_add(1 + GUISE_COUNT))
    }

    pub fn list(self) -> List {
        if self.is_other == 0 {
            List::KindNames
        } else {
            List::OtherNames
        }
    }
}

/// Format 1's messages come first, then a label for each of `Var::EFFECTS`, then the pack's. A
/// saved sign holds its message's number, so the engine's later messages count down from 255.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Message(pub u8);

/// One of the engine's messages, for the host to compile.
pub struct Wording {
    pub message: Message,
    /// In lower case, this is the name by which a pack changes it.
    pub name: &'static str,
    pub since: Format,
    pub text: &'static str,
}

macro_rules! engine_messages {
    (
        $($name:ident = $text:literal,)*
        @later { $($later:ident = $since:literal, $later_text:literal,)* }
    ) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Position { $($name,)* Count }
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum LaterPosition { $($later,)* Count }

        impl Message {
            $(pub const $name: Self = Self(Position::$name as u8);)*
            $(pub const $later: Self = Self(u8::MAX - LaterPosition::$later as u8);)*
            pub const FIRST_EFFECT: Self = Self(Position::Count as u8);
            /// A pack's own messages end before this.
            pub const FIRST_LATER: usize = 256 - LaterPosition::Count as usize;

            pub const WORDINGS: &[Wording] = &[
                $(Wording { message: Self::$name, name: stringify!($name), since: Format::ONE, text: $text },)*
                $(Wording { message: Self::$later, name: stringify!($later), since: Format($since), text: $later_text },)*
            ];
        }
    };
}

const _: () = assert!(Message::FIRST_EFFECT.0 == 28, "add it to `@later`");

engine_messages! {
    STATUS = "HP {hp}/{max_hp}  FLOOR {floor}",
    NAME = "{name}",
    YOU_HIT = "YOU HIT THE {name}.",
    YOU_MISS = "YOU MISS.",
    IT_HITS = "THE {name} HITS FOR {number}.",
    IT_MISSES = "THE {name} MISSES.",
    STUCK = "YOU ARE HELD FAST.",
    TAKEN = "YOU TAKE THE {name}.",
    PACK_FULL = "YOUR PACK IS FULL.",
    DROPPED = "YOU DROP THE {name}.",
    NO_DROP = "THERE IS NO ROOM FOR THAT HERE.",
    NO_USE = "YOU CANNOT USE THAT NOW.",
    IDENTIFIED = "IT IS THE {name}.",
    NO_MISSILE = "YOU HAVE NOTHING TO FIRE.",
    NO_ROUTE = "YOU KNOW NO WAY THERE.",
    WHICH_WAY = "WHICH WAY?",
    USE_WHICH = "USE OR EQUIP WHICH?",
    DROP_WHICH = "DROP WHICH?",
    QUANTITY = " ({number})",
    EQUIPPED = " - IN USE",
    LOOKING = "YOU SEE: {name}",
    UNSEEN = "YOU HAVE NOT SEEN THAT.",
    MAP_LEGEND = "@ YOU   < UP   > DOWN   + ITEM",
    RECENT = "RECENT MESSAGES",
    SOUND_ON = "SOUND ON.",
    SOUND_OFF = "SOUND OFF.",
    SAVED = "SAVED.",
    WELCOME = "PRESS ? FOR HELP.",

    // NAME = format that brought it, text. A pack of an earlier format does not store it.
    @later {
        YOU_LOSE = 2, "YOU LOSE {number} TO {name}.",
        CURSED = 2, "IT IS CURSED, AND STAYS ON.",
        PLUS = 2, " +{number}",
        MINUS = 2, " -{number} CURSED",
        VITALS = 2, "  HEALTH {number}",
        THROW_WHICH = 2, "THROW WHICH?",
        PICK_WHICH = 2, "USE IT ON WHICH?",
        ABOUT_HINT = 2, "? TELLS WHAT ONE DOES.",
        ABOUT_WHICH = 2, "ABOUT WHICH?",
        NO_DOOR = 2, "NOTHING THERE WILL SHUT.",
        REALLY = 2, "STEP INTO THE {name}? Y OR N",
        NO_REST = 2, "NOT SAFE! PRESS ESC FIRST TO INSIST.",
        DIZZY = 2, "YOU ARE TOO CONFUSED.",
        DANGER = 2, "THE {name} IS NEAR.",
        EXPLORED = 2, "NOTHING MORE IS SAFE TO EXPLORE.",
        MORE = 2, "MORE: RETURN",
        SUMMARY = 2, "",
        MAP_WAYS = 2, "WHITE: DOORS, AND WAYS UNTRIED",
        UNTRIED = 2, "USE IT TO FIND OUT.",
        NO_PICK = 2, "IT DOES NOTHING TO THAT.",
    }
}

/// Sounds that the engine plays itself. The pack's others follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sound(pub u8);

impl Sound {
    pub const SILENCE: Self = Self(0);
    pub const HIT: Self = Self(1);
    pub const HURT: Self = Self(2);
    pub const TAKE: Self = Self(3);
    /// What packs call the sounds above.
    pub const NAMES: &[&str] = &["silence", "hit", "hurt", "take"];
}

/// A message with its blanks filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Saying {
    pub message: Message,
    pub subject: Name,
    pub number: u8,
}
