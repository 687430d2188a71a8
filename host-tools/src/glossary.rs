//! What a pack calls its kinds, states and variables. The game needs none of it, and the tools all.

use std::collections::BTreeMap;
use std::io::{Read, Write};

use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use crate::pack::Location;

/// The file that holds it, as gzipped JSON, on a disk that has room to spare.
pub const FILE_NAME: &str = "ROGUE.NAMES";
const MAX_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Glossary {
    /// By number. A number that is not used has an empty name.
    pub kinds: Vec<String>,
    /// By the number of the kind, and then of the state.
    pub states: BTreeMap<u8, Vec<String>>,
    /// The pack's own counters and effects, with their numbers.
    pub variables: BTreeMap<String, u8>,
    /// By the number of the kind, the key of each of its rules and where that is written.
    /// A disk does not hold these.
    #[serde(skip)]
    pub rules: BTreeMap<u8, Vec<(u8, Location)>>,
}

impl Glossary {
    pub fn to_bytes(&self) -> Vec<u8> {
        let json = serde_json::to_vec(self).expect("it is plain data");
        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        let written = encoder.write_all(&json).and_then(|()| encoder.finish());
        written.expect("the output is in memory")
    }

    /// None if it is garbled, or has a name that no pack could have.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let glossary: Self = serde_json::from_reader(GzDecoder::new(bytes).take(MAX_BYTES)).ok()?;
        let names = glossary.states.values().flatten().chain(&glossary.kinds);
        let mut letters = names
            .chain(glossary.variables.keys())
            .flat_map(|name| name.chars());
        let is_sound = letters.all(|letter| letter.is_alphanumeric() || letter == '_')
            && glossary
                .variables
                .values()
                .all(|&var| var < rogue_6502::script::Var::HERO_COUNT);
        is_sound.then_some(glossary)
    }

    pub fn kind(&self, number: u8) -> Option<&str> {
        let name = self.kinds.get(usize::from(number));
        name.map(String::as_str).filter(|name| !name.is_empty())
    }

    pub fn states(&self, kind: u8) -> &[String] {
        self.states.get(&kind).map_or(&[], Vec::as_slice)
    }
}
