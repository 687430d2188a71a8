//! A bound on the work of one turn, so that no pack can keep the player waiting.
//!
//! Work is counted in units of about 256 cycles, the same on any machine. A level full of fast
//! monsters under the frenzy challenge stays below the first limit.

/// From here on, no actor gets its turn and only deaths are delivered.
const BUSY: u8 = 24;
/// From here on, every operation fails.
const EXHAUSTED: u8 = 48;
/// How many cells all of a turn's teleports may try between them.
const TELEPORT_TRIES: u16 = 2000;

// Nothing is padded on the 6502, and tools find its fields by the host's layout.
#[cfg_attr(feature = "host", repr(Rust, packed))]
pub struct Effort {
    units: u8,
    /// In 256 units, as the limits are.
    spent: u8,
    teleport_tries: u16,
}

impl Effort {
    pub const NONE: Self = Self {
        units: 0,
        spent: 0,
        teleport_tries: 0,
    };
    pub const ALL: Self = Self {
        spent: EXHAUSTED,
        ..Self::NONE
    };

    /// Little can be done once the last limit is reached, so the count never wraps.
    #[inline(never)]
    pub fn spend(&mut self, units: u8) {
        self.spend_in_place(units);
    }

    /// For the interpreter's loop, where a call would cost as much as the sum.
    #[inline(always)]
    pub fn spend_in_place(&mut self, units: u8) {
        let carries;
        (self.units, carries) = self.units.overflowing_add(units);
        if carries {
            core::hint::cold_path();
            self.spent = self.spent.wrapping_add(1);
        }
    }

    #[inline(always)]
    pub fn is_busy(&self) -> bool {
        self.spent >= BUSY
    }

    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.spent >= EXHAUSTED
    }

    /// Leaves room for one more rule, however much has been spent.
    pub fn allow_one_rule(&mut self) {
        (self.spent, self.units) = (self.spent.min(EXHAUSTED - 2), 0);
    }

    /// Says whether a teleport may try another cell.
    pub fn try_teleport(&mut self) -> bool {
        if self.teleport_tries == TELEPORT_TRIES {
            return false;
        }
        self.teleport_tries = self.teleport_tries.wrapping_add(1);
        true
    }
}
