//! Copies, fills and comparisons of runs of bytes.

use super::memory::Place;
use super::{Bytes, Lowering};
use crate::byte::{Cond, Exit, Op as ByteOp};
use crate::runtime::Helper;
use crate::symbol::{Address, Byte};
use crate::wide::{Inst, Op, Value, byte_count};

/// Copies and fills of up to this many bytes take no more code than a loop.
const UNROLLED_COPY: usize = 2;
const UNROLLED_FILL: usize = 3;
/// Up to this many pages at known addresses are copied or filled by one loop in line.
const PAGES: usize = 2;
const PAGES_WHEN_FAST: usize = 8;

/// With bytes to spare, this many are written without a loop, or twice as many filled in place, and a loop does this many on each turn.
const UNROLLED_WHEN_LAVISH: usize = 12;
const PARTS_WHEN_LAVISH: usize = 4;

impl Lowering<'_> {
    /// A place whose index is free for a loop to use.
    fn unindexed(&mut self, address: Value) -> Place {
        Place {
            base: address.address().ok_or_else(|| self.bytes(address, 16)),
            index: Byte::ZERO,
            reach: 255,
        }
    }

    /// Cuts `count` bytes into equal parts, of which the last may overlap, and does a byte of each on every turn.
    fn page_by_page(&mut self, to: Address, from: Result<Byte, Address>, count: usize) {
        let parts = if self.is_lavish() {
            (count / 16).clamp(PARTS_WHEN_LAVISH, 2 * PARTS_WHEN_LAVISH)
        } else {
            1
        };
        let length = count.div_ceil(count.div_ceil(256).max(parts));
        self.repeat(vec![Byte::Imm(length as u8)], |this, index| {
            for start in (0..count)
                .step_by(length)
                .map(|start| start.min(count - length))
            {
                // The index runs down to 1, or takes every value.
                let at = |base: Address| Place {
                    base: Ok(base.plus((start as u16).wrapping_sub((length < 256).into()))),
                    index: index[0],
                    reach: length.min(255) as u8,
                };
                let byte = from.unwrap_or_else(|from| this.read(&at(from), 0, false));
                this.write(&at(to), 0, byte, false);
            }
            let next = this.chain(ByteOp::Add, &index, &[Byte::Imm(0xFF)]);
            (next.clone(), next[0])
        });
    }

    /// `bcmp` of fewer than 256 bytes.
    pub(super) fn short_runs_differ(&mut self, inst: &Inst) -> Byte {
        let (count, runs) = (
            self.bytes(inst.args[2], 16)[0],
            [inst.args[0], inst.args[1]],
        );
        let diamond @ [found, none, _] = self.diamond();
        // Most runs differ at once, and the first bytes may be reached without making a pointer.
        let is_computed = |&run: &Value| self.source.def(run).is_some_and(|def| def.op == Op::Add);
        let peels = self.is_lavish() && runs.iter().any(is_computed);
        if peels {
            let [some, same] = [(); 2].map(|()| self.new_block());
            self.branch_on_byte(count, some, none);
            self.block = some;
            let [a, b] = runs.map(|run| self.load(run, 1, false));
            self.finish(Exit::branch(Cond::Ne, &a, &b, found, same));
            self.block = same;
        }
        let places = runs.map(|run| self.unindexed(run));
        self.search(
            [Byte::Imm(peels.into()), count],
            [found, none],
            |this, index| {
                let [a, b] = places.map(|place| this.read(&Place { index, ..place }, 0, false));
                this.test(Cond::Ne, &[a], &[b])
            },
        );
        self.merge(diamond, &[Byte::Imm(1)], &[Byte::ZERO])[0]
    }

    /// `memcmp`, in line unless the runs are long.
    pub(super) fn order_of_runs(&mut self, inst: &Inst) -> Bytes {
        let (length, count) = (self.bytes(inst.args[2], 16), byte_count(inst.bits));
        let places = [0, 1].map(|i| self.unindexed(inst.args[i]));
        let by_helper = |this: &mut Self| {
            let order = this.compare_memory(inst);
            this.extend(&[order], 8, true, count)
        };
        self.either(length[1], by_helper, |this| {
            this.first_order(length[0], count, |this, index| {
                places
                    .clone()
                    .map(|place| this.read(&Place { index, ..place }, 0, false))
            })
        })
    }

    pub(super) fn compare_memory(&mut self, inst: &Inst) -> Byte {
        let args = (0..3).flat_map(|i| self.bytes(inst.args[i], 16)).collect();
        self.call_helper(Helper::CompareMemory, args)[0]
    }

    /// `memcpy`, `memmove` or `memset`.
    pub(super) fn block_operation(&mut self, name: &str, inst: &Inst) {
        let (to, from, fills) = (inst.args[0], inst.args[1], name.starts_with("memset"));
        let fill = fills.then(|| self.bytes(from, 8)[0]);
        let volatile = inst.args[3] != Value::Int(0);
        let length_bits = self.source.def(inst.args[2]).map_or(16, |def| def.bits);
        let length = super::zero_extend(&self.bytes(inst.args[2], length_bits), 2);
        let unrolled = match fills {
            true if self.is_lavish() && to.address().is_some() => 2 * UNROLLED_WHEN_LAVISH,
            _ if self.is_lavish() => UNROLLED_WHEN_LAVISH,
            true => UNROLLED_FILL,
            false => UNROLLED_COPY,
        };
        match Byte::join(&length).map(|count| count as usize) {
            Some(0) => {}
            // Each byte goes straight to its place.
            Some(count)
                if count <= unrolled && name == "memcpy" && self.is_lavish() && !volatile =>
            {
                let [to, from] = [to, from].map(|address| self.place(address, count));
                for offset in 0..count {
                    let byte = self.read(&from, offset, false);
                    self.write(&to, offset, byte, false);
                }
            }
            Some(count) if count <= unrolled => {
                let bytes = fill.map_or_else(
                    || self.load(from, count, volatile),
                    |fill| vec![fill; count],
                );
                self.store(to, &bytes, volatile);
            }
            Some(count)
                if name != "memmove"
                    && (count > 128 || self.is_lavish())
                    && let Some(to) = to.address()
                    && let Some(from) = fill.map(Ok).or(from.address().map(Err))
                    && count.div_ceil(256)
                        <= if self.source.tempo.is_fast() {
                            PAGES_WHEN_FAST
                        } else {
                            PAGES
                        }
                    && !volatile =>
            {
                self.page_by_page(to, from, count)
            }
            Some(count @ ..=256) if name != "memmove" => {
                let (to, from) = (self.unindexed(to), fill.ok_or_else(|| self.unindexed(from)));
                // Counting down ends on the sign bit, which saves a comparison.
                let (start, step, cond, end) = if count <= 128 {
                    (count - 1, 0xFF, Cond::Less, 0x80)
                } else {
                    (0, 1, Cond::Ne, count)
                };
                self.repeat(vec![Byte::Imm(start as u8)], |this, index| {
                    let at = |place: Place| Place {
                        index: index[0],
                        reach: (count - 1) as u8,
                        ..place
                    };
                    let byte = from.unwrap_or_else(|from| this.read(&at(from), 0, volatile));
                    this.write(&at(to), 0, byte, volatile);
                    let next = this.chain(ByteOp::Add, &index, &[Byte::Imm(step)]);
                    let again = this.test(cond, &next, &[Byte::Imm(end as u8)]);
                    (next, again)
                });
            }
            None if name != "memmove"
                && length[1] == Byte::ZERO
                && (self.is_hot() || to.address().is_some()) =>
            {
                let (to, from) = (self.unindexed(to), fill.ok_or_else(|| self.unindexed(from)));
                let step = |this: &mut Self, index: Byte| {
                    let at = |place: Place| Place { index, ..place };
                    let byte = from
                        .clone()
                        .unwrap_or_else(|from| this.read(&at(from), 0, volatile));
                    this.write(&at(to.clone()), 0, byte, volatile);
                };
                if self.is_lavish() && !volatile {
                    self.down_from(length[0], step);
                } else {
                    self.times(length[0], &[Byte::ZERO], |this, index| {
                        step(this, index[0]);
                        this.chain(ByteOp::Add, index, &[Byte::Imm(1)])
                    });
                }
            }
            _ => {
                let (helper, source) = match fill {
                    Some(fill) => (Helper::Fill, vec![fill]),
                    None => (
                        if name == "memmove" {
                            Helper::Move
                        } else {
                            Helper::Copy
                        },
                        self.bytes(from, 16),
                    ),
                };
                self.call_helper(helper, [self.bytes(to, 16), source, length].concat());
            }
        }
    }
}
