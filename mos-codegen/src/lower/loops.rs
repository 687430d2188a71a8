//! The loops that other operations expand into.

use super::{Bytes, Lowering};
use crate::byte::{Cond, Exit as ByteExit, Op as ByteOp, as_bytes};
use crate::symbol::Byte;

impl Lowering<'_> {
    /// Runs `body` on `state` until the flag that it returns is zero, and at least once.
    pub(super) fn repeat(
        &mut self,
        state: Bytes,
        body: impl FnOnce(&mut Self, Bytes) -> (Bytes, Byte),
    ) -> Bytes {
        let (header, done) = (self.new_block(), self.new_block());
        let params = self.out.fresh(state.len());
        self.finish(ByteExit::jump(header, state));
        self.block = header;
        self.out.blocks[header].params.clone_from(&params);
        let (next, again) = body(self, as_bytes(&params));
        let latch = self.out.add_block(ByteExit::jump(header, next.clone()));
        self.branch_on_byte(again, latch, done);
        self.block = done;
        next
    }

    /// -1, 0 or 1 in `width` bytes, by the first `pair` below `count` whose bytes differ.
    pub(super) fn first_order(
        &mut self,
        count: Byte,
        width: usize,
        pair: impl Fn(&mut Self, Byte) -> [Byte; 2],
    ) -> Bytes {
        let (diamond @ [less, more, join], found) = (self.diamond(), self.new_block());
        let same = self
            .out
            .add_block(ByteExit::jump(join, Byte::split(0, width)));
        self.search([Byte::ZERO, count], [found, same], |this, index| {
            // Reading both again spares the loop a store.
            let body = std::mem::replace(&mut this.block, found);
            let [a, b] = pair(this, index);
            this.finish(ByteExit::branch(Cond::Less, &[a], &[b], less, more));
            this.block = body;
            let [a, b] = pair(this, index);
            this.test(Cond::Ne, &[a], &[b])
        });
        self.merge(
            diamond,
            &Byte::split(u128::MAX, width),
            &Byte::split(1, width),
        )
    }

    /// Goes to `found` at the first index from `first` and below `count` for which `test` gives a flag that is not zero.
    pub(super) fn search(
        &mut self,
        [first, count]: [Byte; 2],
        [found, none]: [usize; 2],
        test: impl FnOnce(&mut Self, Byte) -> Byte,
    ) {
        let [header, body, latch] = [(); 3].map(|()| self.new_block());
        self.finish(ByteExit::jump(header, vec![first]));
        let params = self.out.fresh(1);
        let index = Byte::Val(params[0]);
        self.out.blocks[header].params = params;
        self.out.blocks[header].exit = ByteExit::branch(Cond::Ne, &[index], &[count], body, none);
        self.block = body;
        let flag = test(self, index);
        self.branch_on_byte(flag, found, latch);
        self.block = latch;
        let next = self.chain(ByteOp::Add, &[index], &[Byte::Imm(1)]);
        self.finish(ByteExit::jump(header, next));
    }

    /// Runs `step` on each index below `count`, downwards. The last has a copy of its own, so that the loop needs no comparison.
    pub(super) fn down_from(&mut self, count: Byte, step: impl Fn(&mut Self, Byte)) {
        let ([some, none, join], [more, only, last]) = (self.diamond(), self.diamond());
        let before = |this: &mut Self, index| this.chain(ByteOp::Add, &[index], &[Byte::Imm(0xFF)]);
        self.branch_on_byte(count, some, none);
        self.block = some;
        let first = before(self, count);
        self.branch_on_byte(first[0], more, only);
        self.block = more;
        self.repeat(first, |this, index| {
            step(this, index[0]);
            let next = before(this, index[0]);
            (next.clone(), next[0])
        });
        self.finish(ByteExit::jump(last, Vec::new()));
        self.block = last;
        step(self, Byte::ZERO);
        self.finish(ByteExit::jump(join, Vec::new()));
        self.block = join;
    }

    /// Applies `body` to `state` `count` times.
    pub(super) fn times(
        &mut self,
        count: Byte,
        state: &[Byte],
        body: impl FnOnce(&mut Self, &[Byte]) -> Bytes,
    ) -> Bytes {
        let [some, none, join] = self.diamond();
        self.branch_on_byte(count, some, none);
        self.block = some;
        let end = self.repeat([&[count], state].concat(), |this, now| {
            let next = body(this, &now[1..]);
            let left = this.chain(ByteOp::Sub, &now[..1], &[Byte::Imm(1)]);
            ([&left[..], &next].concat(), left[0])
        });
        self.finish(ByteExit::jump(join, Vec::new()));
        self.merge([self.block, none, join], &end[1..], state)
    }
}
