//! Named things that have an address, and bytes that only the linker knows.

use std::ops::{Index, IndexMut};

/// An object of up to this many bytes may go in zero page.
pub const SMALL_OBJECT: u16 = 24;

/// An index into [`Symbols`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sym(pub u16);

/// A link-time constant: a symbol plus an offset, or a plain number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Address {
    pub sym: Option<Sym>,
    pub offset: u16,
}

impl Address {
    pub fn of(sym: Sym) -> Self {
        Self {
            sym: Some(sym),
            offset: 0,
        }
    }

    pub fn absolute(offset: u16) -> Self {
        Self { sym: None, offset }
    }

    pub fn plus(self, delta: u16) -> Self {
        Self {
            offset: self.offset.wrapping_add(delta),
            ..self
        }
    }

    /// Low byte, then high byte.
    pub fn bytes(self) -> [Byte; 2] {
        match self.sym {
            Some(sym) => [Byte::Lo(sym, self.offset), Byte::Hi(sym, self.offset)],
            None => self.offset.to_le_bytes().map(Byte::Imm),
        }
    }

    /// The inverse of [`Self::bytes`].
    pub fn from_bytes(lo: Byte, hi: Byte) -> Option<Self> {
        match (lo, hi) {
            (Byte::Imm(lo), Byte::Imm(hi)) => Some(Self::absolute(u16::from_le_bytes([lo, hi]))),
            (Byte::Lo(a, x), Byte::Hi(b, y)) if (a, x) == (b, y) => Some(Self::of(a).plus(x)),
            _ => None,
        }
    }
}

/// One byte of a constant or of a computed value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Byte {
    /// A value of the byte IR.
    Val(u32),
    Lo(Sym, u16),
    Hi(Sym, u16),
    Imm(u8),
    /// Any byte will do.
    Undef,
}

impl Byte {
    pub const ZERO: Self = Self::Imm(0);

    pub fn val(self) -> Option<usize> {
        if let Self::Val(v) = self {
            Some(v as usize)
        } else {
            None
        }
    }

    pub fn imm(self) -> Option<u8> {
        if let Self::Imm(n) = self {
            Some(n)
        } else {
            None
        }
    }

    /// The address of which this is a half.
    pub fn address(self) -> Option<Address> {
        if let Self::Lo(sym, offset) | Self::Hi(sym, offset) = self {
            Some(Address::of(sym).plus(offset))
        } else {
            None
        }
    }

    pub fn sym(self) -> Option<Sym> {
        self.address()?.sym
    }

    /// The low `count` bytes of a number.
    pub fn split(number: u128, count: usize) -> Vec<Self> {
        let bytes = number.to_le_bytes();
        (0..count)
            .map(|i| Self::Imm(bytes.get(i).copied().unwrap_or(0)))
            .collect()
    }

    /// The number that these bytes spell, if all are known.
    pub fn join(bytes: &[Self]) -> Option<u128> {
        bytes.iter().rev().try_fold(0u128, |n, b| {
            Some(n.checked_mul(256)? | u128::from(b.imm()?))
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Defined by the program's assembly.
    External,
    Function,
    Data {
        bytes: Vec<Byte>,
        constant: bool,
        align: u32,
    },
    /// An `alloca`, in the static frame of its function.
    Local {
        size: u16,
        align: u16,
    },
}

#[derive(Clone, Debug)]
pub struct Symbol {
    /// The linker's name.
    pub name: String,
    pub kind: Kind,
    pub section: Option<String>,
    /// Visible to assembly.
    pub exported: bool,
    pub zero_page: bool,
}

impl Symbol {
    /// The overlay that it was put in by name.
    pub fn overlay(&self) -> Option<String> {
        Some(
            self.section
                .as_ref()?
                .strip_prefix(".overlay.")?
                .to_uppercase(),
        )
    }

    /// The name as Rust source spells it.
    pub fn rust_name(&self) -> String {
        format!("{:#}", rustc_demangle::demangle(&self.name))
    }

    /// The size of an object that this program defines.
    pub fn size(&self) -> Option<usize> {
        match &self.kind {
            Kind::Data { bytes, .. } => Some(bytes.len()),
            Kind::Local { size, .. } => Some(usize::from(*size)),
            Kind::External | Kind::Function => None,
        }
    }

    pub fn is_variable(&self) -> bool {
        matches!(
            self.kind,
            Kind::Local { .. }
                | Kind::Data {
                    constant: false,
                    ..
                }
        )
    }

    /// Whether nothing outside the compiler cares where it lies.
    pub fn is_movable(&self) -> bool {
        !self.exported && self.section.is_none()
    }

    pub fn move_to_zero_page(&mut self) {
        (self.section, self.zero_page) = (Some(".zp".into()), true);
    }

    pub fn starts_a_page(&self) -> bool {
        matches!(
            self.kind,
            Kind::Local { align: 256.., .. } | Kind::Data { align: 256.., .. }
        )
    }

    /// The contents, if nothing can change them.
    pub fn constant(&self) -> Option<&[Byte]> {
        if let Kind::Data {
            bytes,
            constant: true,
            ..
        } = &self.kind
        {
            Some(bytes)
        } else {
            None
        }
    }

    /// The symbols whose addresses the initial contents hold.
    pub fn pointees(&self) -> Vec<Sym> {
        match &self.kind {
            Kind::Data { bytes, .. } => bytes.iter().filter_map(|b| b.sym()).collect(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Symbols(Vec<Symbol>);

impl Symbols {
    pub fn add(&mut self, name: &str, kind: Kind) -> Sym {
        let sym = Sym(u16::try_from(self.0.len()).expect("64K cannot hold this many items"));
        self.0.push(Symbol {
            name: name.to_owned(),
            kind,
            section: None,
            exported: false,
            zero_page: false,
        });
        sym
    }

    /// The symbol of this name, added if it is new.
    pub fn intern(&mut self, name: &str, kind: Kind) -> Sym {
        self.all()
            .find(|&sym| self[sym].name == name)
            .unwrap_or_else(|| self.add(name, kind))
    }

    pub fn all(&self) -> impl Iterator<Item = Sym> + use<> {
        (0..self.0.len() as u16).map(Sym)
    }
}

impl Index<Sym> for Symbols {
    type Output = Symbol;

    fn index(&self, sym: Sym) -> &Symbol {
        &self.0[usize::from(sym.0)]
    }
}

impl IndexMut<Sym> for Symbols {
    fn index_mut(&mut self, sym: Sym) -> &mut Symbol {
        &mut self.0[usize::from(sym.0)]
    }
}

/// Whether these are the contents of a static that start-up can clear.
pub fn is_blank(bytes: &[Byte]) -> bool {
    bytes
        .iter()
        .all(|byte| matches!(byte, Byte::Imm(0) | Byte::Undef))
}
