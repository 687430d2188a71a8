//! Strings and characters: searching, splitting, parsing and UTF-8.

use core::hint::black_box;

const SETTINGS: &str = "# a dungeon\nname = Caves of Zoë \r\nwidth=64\n\ndepth = -12\ncolour = 0xFF8800\nseed = 18446744073709551615\nbad = 12x\nlit = true";

struct Hash(u32);

impl Hash {
    #[inline(never)]
    fn put(&mut self, value: u32) {
        self.0 = self.0.wrapping_mul(31) ^ value;
    }

    fn text(&mut self, text: &str) {
        text.chars().for_each(|c| self.put(c.into()));
    }
}

enum Fault {
    NoValue,
    Number(core::num::ParseIntError),
}

impl From<core::num::ParseIntError> for Fault {
    fn from(error: core::num::ParseIntError) -> Self {
        Self::Number(error)
    }
}

fn setting(line: &str) -> Result<u32, Fault> {
    let (key, value) = line.split_once('=').ok_or(Fault::NoValue)?;
    let value = value.trim();
    Ok(match key.trim_end() {
        "name" => value.chars().rev().filter(|c| c.is_lowercase()).count() as u32,
        "depth" => value.parse::<i8>()? as u32,
        "seed" => (value.parse::<u64>()? % 1_000_003) as u32,
        "lit" => value.parse().unwrap_or(false).into(),
        _ => match value.strip_prefix("0x") {
            Some(hex) => u32::from_str_radix(hex, 16)?,
            None => value.parse::<u16>()?.into(),
        },
    })
}

pub fn run() -> u32 {
    let (mut hash, settings) = (Hash(7), black_box(SETTINGS));
    for line in settings.lines().filter(|line| !line.is_empty()) {
        hash.put(match setting(line) {
            Ok(value) => value,
            Err(Fault::NoValue) => 1,
            Err(Fault::Number(error)) => *error.kind() as u32,
        });
    }
    for needle in black_box(["depth", "ë", "zebra", ""]) {
        hash.put(settings.find(needle).map_or(0, |at| at as u32 + 1));
        hash.put(settings.rfind(needle).map_or(0, |at| at as u32 + 1));
        hash.put(settings.contains(needle).into());
    }
    settings
        .split_whitespace()
        .step_by(3)
        .for_each(|word| hash.text(word));
    settings
        .rsplitn(3, " = ")
        .for_each(|part| hash.put(part.len() as u32));
    hash.put(settings.chars().count() as u32 + settings.matches(char::is_numeric).count() as u32);
    hash.put(settings.is_ascii().into());
    hash.put(settings.get(30..31).is_some().into());
    hash.put(black_box("Rogue").eq_ignore_ascii_case("rOGUE").into());

    let mut buffer = [0; 4];
    for c in black_box("aß€😀7").chars() {
        hash.text(c.encode_utf8(&mut buffer));
        c.to_uppercase().for_each(|upper| hash.put(upper.into()));
        hash.put(c.to_digit(16).unwrap_or(99) + u32::from(c.is_alphabetic()));
    }
    black_box("x😀")
        .encode_utf16()
        .for_each(|unit| hash.put(unit.into()));
    for bytes in black_box([
        &b"plain text that is long enough"[..],
        b"caf\xC3\xA9",
        b"bad \xFF",
        b"cut \xE2\x82",
    ]) {
        hash.put(
            core::str::from_utf8(bytes).map_or_else(|error| error.valid_up_to() + 100, str::len)
                as u32,
        );
    }
    hash.put(black_box(c"seven").count_bytes() as u32);
    hash.0
}
