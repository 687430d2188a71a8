//! Looks up products, quotients and other functions of a byte, where that repays the tables.

use super::arithmetic::{QUICK_WIDTH, signed_digits, significant};
use super::{Bytes, Lowering, zero_extend};
use crate::byte::{Mem, Op as ByteOp};
use crate::machine::Loc;
use crate::runtime::{Helper, squares};
use crate::symbol::{Address, Byte};
use crate::tables::{Table, planes};
use crate::wide::{Inst, Op};

/// A product that runs this often comes from a table, outside the budget, if that has up to this many entries.
const TABLED_RUNS: f32 = 60.0;
const SMALL_TABLE: u128 = 64;
/// Fewer shifts and additions of a byte are as quick.
const TABLED_STEPS: usize = 5;

/// About the cycles that one byte takes: to be shifted, added or looked up, and to go through a loop over its bits.
const SHIFT: usize = 4;
const ADD: usize = 8;
const BIT_LOOP: usize = 70;
/// The same for one bit of a quotient, and for carrying a remainder to the next byte by tables.
const QUOTIENT_BIT: usize = 11;
const CARRIED_REMAINDER: usize = 25;

/// About the cycles that shifts and additions take to make `count` bytes of a product.
fn cost_by_shifts(factor: u128, count: usize) -> usize {
    let digits = signed_digits(factor, 8 * count);
    let top = digits.iter().map(|digit| digit.0 % 8).max().unwrap_or(0);
    let shifts = match digits.len() {
        ..=2 => (top * count).min((8 - top) * (count + 1)),
        _ => top * count,
    };
    let added: usize = digits.iter().skip(1).map(|digit| count - digit.0 / 8).sum();
    // One byte stays in A.
    (SHIFT * shifts + ADD * added) * count.min(2) / 2
}

impl Lowering<'_> {
    fn afford(&mut self, wanted: &[Table], saved: usize) -> bool {
        self.is_lavish() && self.runtime.tables.ask(wanted, self.runs() * saved as f32)
    }

    fn look_up(&mut self, name: &str, table: &Table, index: Byte) -> Byte {
        let sym = self.runtime.tables.symbol(name, table, self.symbols);
        let mem = Mem {
            reach: (table.len() - 1) as u8,
            ..Mem::at(Loc::Fixed(Address::of(sym)))
        };
        self.op(ByteOp::Load(mem), &[index])
    }

    /// Takes a shifted constant from a table for each byte.
    pub(super) fn look_up_shift(&mut self, inst: &Inst, bytes: &[Byte], by: Byte) -> Option<Bytes> {
        let (n, left, places) = (Byte::join(bytes)?, inst.op == Op::Shl, 8 * bytes.len());
        let most = self
            .view(inst.args[1], inst.bits, false)?
            .hi
            .min(i128::from(inst.bits) - 1);
        if most >= places as i128 || bytes.len() > if self.is_lavish() { QUICK_WIDTH } else { 1 } {
            return None;
        }
        let shifted = (0..places).map(|by| if left { n << by } else { n >> by });
        let name = format!("mos_shifted_{}_{n}", if left { "left" } else { "right" });
        let tables = planes(shifted, bytes.len());
        Some(
            tables
                .iter()
                .map(|table| self.look_up(&name, table, by))
                .collect(),
        )
    }

    /// Adds up the multiples of each byte of a number. A small one, such as a row, has only one.
    pub(super) fn look_up_product(
        &mut self,
        inst: &Inst,
        factor: u128,
        count: usize,
    ) -> Option<Bytes> {
        // A computation can leave a loop that does not change it, but a load cannot.
        let innermost = self.loops.iter().rfind(|l| l.blocks.contains(&self.from));
        if !self.is_lavish()
            || count > QUICK_WIDTH
            || innermost.is_some_and(|l| self.source.is_steady(inst.args[0], l))
        {
            return None;
        }
        let most = self.view(inst.args[0], inst.bits, false)?.hi.min(255) as u128;
        let a = self.bytes(inst.args[0], inst.bits);
        let a = significant(&a[..count]);
        let multiples = (0..=most).map(|n| n * factor);
        let width = significant(&Byte::split(most * factor, 16))
            .len()
            .min(count);
        let tables = planes(multiples, width);

        let digits = signed_digits(factor, 8 * count);
        let steps = digits.first()?.0 % 8 + 2 * (digits.len() - 1);
        let is_small = most < SMALL_TABLE
            && count <= 2
            && self.runs() >= TABLED_RUNS
            && steps * count * count >= TABLED_STEPS;
        let reads: usize = (0..width).map(|plane| a.len().min(count - plane)).sum();
        let saved = cost_by_shifts(factor, count).saturating_sub(ADD * reads);
        if !is_small && !self.afford(&tables, saved) {
            return None;
        }
        let (name, mut sum) = (format!("mos_times_{factor}"), vec![Byte::ZERO; count]);
        for (plane, table) in tables.iter().enumerate() {
            let row: Bytes = a
                .iter()
                .map(|&byte| self.look_up(&name, table, byte))
                .collect();
            let high = self.chain(
                ByteOp::Add,
                &sum[plane..],
                &zero_extend(&row, count - plane),
            );
            sum[plane..].copy_from_slice(&high);
        }
        Some(sum)
    }

    /// The product of two variables, by a helper that looks up squares.
    pub(super) fn multiply_by_squares(
        &mut self,
        a: &[Byte],
        b: &[Byte],
        count: usize,
    ) -> Option<Bytes> {
        let (count, table) = (count.min(a.len() + b.len()).max(2), squares::table());
        if count > QUICK_WIDTH || !self.afford(std::slice::from_ref(&table), BIT_LOOP * (count - 1))
        {
            return None;
        }
        self.runtime.squares = Some(self.runtime.tables.symbol(
            "mos_squares",
            &table,
            self.symbols,
        ));
        let (width, by) = (a.len(), b.len());
        Some(self.call_helper(
            Helper::MultiplyBySquares { width, by, count },
            [a, b].concat(),
        ))
    }

    /// Long division by a constant, in which each digit is a byte.
    pub(super) fn look_up_quotient(
        &mut self,
        a: &[Byte],
        most: u128,
        divisor: u128,
        quotient: bool,
    ) -> Option<Bytes> {
        // Two remainders must add up in one byte.
        if !(3..128).contains(&divisor) || divisor.is_power_of_two() || a.len() > QUICK_WIDTH {
            return None;
        }
        let table = |count: u128, entry: &dyn Fn(u128) -> u128| {
            Table::from_iter((0..count).map(|n| entry(n) as u8))
        };
        let entries = if a.len() == 1 { most.min(255) + 1 } else { 256 };
        let [quotients, remainders, carried_quotients, carried_remainders] = [
            table(entries, &|n| n / divisor),
            table(entries, &|n| n % divisor),
            table(divisor, &|n| n * 256 / divisor),
            table(divisor, &|n| n * 256 % divisor),
        ];
        let carries = a.len() > 1;
        let wanted = [
            (&quotients, quotient),
            (&remainders, !quotient || carries),
            (&carried_quotients, quotient && carries),
            (&carried_remainders, carries),
        ];
        let wanted: Vec<_> = wanted
            .iter()
            .filter(|table| table.1)
            .map(|table| table.0.clone())
            .collect();
        let bits = (most / divisor).checked_ilog2()? as usize;
        let saved = (QUOTIENT_BIT * bits).checked_sub(CARRIED_REMAINDER * (a.len() - 1))?;
        if !self.afford(&wanted, saved) {
            return None;
        }
        let name = format!("mos_divided_by_{divisor}");
        let read = |this: &mut Self, table: &Table, index| {
            if wanted.contains(table) {
                this.look_up(&name, table, index)
            } else {
                Byte::ZERO
            }
        };
        let add = |this: &mut Self, x, y| this.chain(ByteOp::Add, &[x], &[y])[0];
        let (&top, lower) = a.split_last()?;
        let (mut digits, mut rest) = (
            vec![read(self, &quotients, top)],
            read(self, &remainders, top),
        );
        for &byte in lower.iter().rev() {
            let [over, digit] = [
                [&remainders, &carried_remainders],
                [&quotients, &carried_quotients],
            ]
            .map(|[own, carried]| {
                let (own, carried) = (read(self, own, byte), read(self, carried, rest));
                add(self, own, carried)
            });
            let more = read(self, &quotients, over);
            digits.insert(0, add(self, digit, more));
            rest = read(self, &remainders, over);
        }
        Some(if quotient { digits } else { vec![rest] })
    }

    /// What `function` gives for a byte, in place of a helper that loops over its bits.
    pub(super) fn look_up_bits(
        &mut self,
        name: &str,
        function: fn(u8) -> u8,
        byte: Byte,
    ) -> Option<Byte> {
        let table: Table = (0..=255).map(function).collect();
        self.afford(std::slice::from_ref(&table), BIT_LOOP)
            .then(|| self.look_up(name, &table, byte))
    }
}
