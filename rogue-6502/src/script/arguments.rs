//! How an operand is written in byte code.
//!
//! | First byte | Meaning |
//! |---|---|
//! | below `VARIABLE` | That number |
//! | `VARIABLE` + n, below `ACTOR_VARIABLE` | The hero's variable n |
//! | from `ACTOR_VARIABLE`, below the next two | The variable with that number |
//! | `LONG_VARIABLE` | The variable whose number follows |
//! | `LONG_NUMBER` | The number that follows |

use super::Var;

const VARIABLE: u8 = 0xC0;
const ACTOR_VARIABLE: u8 = 0xF0;
const LONG_VARIABLE: u8 = 0xFE;
const LONG_NUMBER: u8 = 0xFF;

/// What an operation is given for an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Number(u8),
    Variable(Var),
}

impl Argument {
    pub fn bytes(self) -> impl Iterator<Item = u8> {
        let (prefix, byte) = match self {
            Self::Number(number @ ..VARIABLE) => (None, number),
            Self::Number(number) => (Some(LONG_NUMBER), number),
            Self::Variable(Var(number @ ACTOR_VARIABLE..LONG_VARIABLE)) => (None, number),
            Self::Variable(Var(number)) if number < ACTOR_VARIABLE - VARIABLE => {
                (None, VARIABLE + number)
            }
            Self::Variable(Var(number)) => (Some(LONG_VARIABLE), number),
        };
        prefix.into_iter().chain([byte])
    }

    /// What `byte` means, unless it needs the next one.
    #[inline(always)]
    pub fn short(byte: u8) -> Option<Self> {
        match byte {
            ..VARIABLE => Some(Self::Number(byte)),
            VARIABLE..ACTOR_VARIABLE => Some(Self::Variable(Var(byte - VARIABLE))),
            ACTOR_VARIABLE..LONG_VARIABLE => Some(Self::Variable(Var(byte))),
            LONG_VARIABLE.. => None,
        }
    }

    /// What two bytes mean, of which the first is not short.
    pub fn long(first: u8, second: u8) -> Self {
        match first {
            LONG_NUMBER => Self::Number(second),
            _ => Self::Variable(Var(second)),
        }
    }

    /// Takes as many bytes as the argument has.
    pub fn read(bytes: &mut impl Iterator<Item = u8>) -> Option<Self> {
        let first = bytes.next()?;
        Self::short(first).or_else(|| Some(Self::long(first, bytes.next()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_argument_reads_back_and_those_of_format_1_take_one_byte() {
        for number in 0..=u8::MAX {
            for argument in [Argument::Number(number), Argument::Variable(Var(number))] {
                let mut bytes = argument.bytes();
                assert_eq!(Argument::read(&mut bytes), Some(argument));
                assert_eq!(bytes.next(), None);
            }
        }
        let variables = Var::ALL.iter().filter(|spec| spec.since.0 == 1);
        let variables = variables.map(|spec| spec.var).chain((0..48).map(Var));
        let mut all = (0..192)
            .map(Argument::Number)
            .chain(variables.map(Argument::Variable));
        assert!(all.all(|argument| argument.bytes().count() == 1));
    }
}
