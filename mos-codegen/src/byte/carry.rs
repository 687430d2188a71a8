//! Puts the carry to uses that folding would undo.

use super::{Block, Cond, Exit, Flow, Function, Inst, Op, as_bytes, halves};
use crate::symbol::Byte;

/// A later shift is made early only if about this share of the paths needs it.
const NEEDED_SHARE: f32 = 0.7;
/// A check that runs this often is worth four more bytes.
const BUSY_CHECK: f32 = 30.0;

/// Where hot code adds a narrow number to a wide one, branches around the high bytes unless it carries.
pub fn skip_high_bytes(function: &mut Function) {
    let frequencies = function.frequencies(&function.graph());
    for (mut block, &frequency) in frequencies.iter().enumerate() {
        while function.tempo.is_hot(frequency)
            && let Some((at, (wide, narrow))) = function.blocks[block]
                .insts
                .iter()
                .enumerate()
                .find_map(|(at, inst)| Some((at, uneven_sum(inst)?)))
        {
            let insts = function.blocks[block].insts.split_off(at + 1);
            let (carry, count) = (function.fresh(1)[0], narrow.len());
            let sum = &mut function.blocks[block].insts[at];
            let params = sum.outs.split_off(count);
            sum.outs.push(carry);
            sum.args = [&wide[..count], &[Byte::ZERO], &narrow, &[Byte::ZERO]].concat();
            let (join, high) = (function.blocks.len(), &wide[count..]);
            let exit = function.blocks[block].exit.clone();
            function.blocks.push(Block {
                params,
                insts,
                exit,
                rare: false,
            });
            let [yes, no] = [(); 2].map(|()| function.add_block(Exit::jump(join, high.to_vec())));
            let one = Byte::split(1, high.len());
            function.blocks[yes].exit.args =
                function.push(yes, Op::Add, [high, &one].concat(), high.len());
            function.blocks[block].exit =
                Exit::branch(Cond::Ne, &[Byte::Val(carry)], &[Byte::ZERO], yes, no);
            block = join;
        }
    }
}

/// The operands of an addition, if one is shorter by two bytes or more and is not just 1.
fn uneven_sum(inst: &Inst) -> Option<(Vec<Byte>, Vec<Byte>)> {
    let (a, b) = halves(&inst.args);
    [(a, b), (b, a)]
        .into_iter()
        .filter(|_| inst.op == Op::Add)
        .find_map(|(wide, narrow)| {
            let count = narrow.iter().rposition(|&byte| byte != Byte::ZERO)? + 1;
            let high = &wide[count..];
            (high.len() >= 2
                && high.iter().all(|byte| byte.val().is_some())
                && Byte::join(narrow) != Some(1))
            .then(|| (wide.to_vec(), narrow[..count].to_vec()))
        })
}

/// Where the high byte of a sum is only its carry, a comparison with one byte branches on that first.
pub fn carry_tests(function: &mut Function) {
    let uses = function.use_counts();
    for block in 0..function.blocks.len() {
        let Block { insts, exit, .. } = &function.blocks[block];
        let (
            &Flow::Branch(cond @ (Cond::Less | Cond::AtLeast)),
            &[low, Byte::Val(high), limit, Byte::ZERO],
        ) = (&exit.flow, &exit.args[..])
        else {
            continue;
        };
        let makes_carry = |inst: &Inst| match (inst.op, &inst.args[..], &inst.outs[..]) {
            (Op::Add | Op::Sub, [_, Byte::ZERO, _, Byte::ZERO], &[_, out]) => out == high,
            _ => false,
        };
        if uses[high as usize] == 1 && insts.iter().any(makes_carry) {
            let [less, more] =
                [Cond::AtLeast, Cond::Less].map(|side| exit.targets[usize::from(cond == side)]);
            let rest = function.add_block(Exit::branch(Cond::Less, &[low], &[limit], less, more));
            function.blocks[block].exit =
                Exit::branch(Cond::Eq, &[Byte::Val(high)], &[Byte::ZERO], rest, more);
        }
    }
    super::flow::split_edges(function);
}

/// A byte that is stepped by one has carried if it is zero.
pub fn wrap_tests(function: &mut Function) {
    let uses = function.use_counts();
    for Block { insts, exit, .. } in &mut function.blocks {
        let (&Flow::Branch(cond @ (Cond::Eq | Cond::Ne)), &[Byte::Val(carry), Byte::ZERO]) =
            (&exit.flow, &exit.args[..])
        else {
            continue;
        };
        let is_step = |inst: &&mut Inst| {
            inst.op == Op::Add
                && matches!(inst.args[..], [_, Byte::ZERO, Byte::Imm(1), Byte::ZERO])
                && inst.outs[1] == carry
        };
        if let Some(step) = insts
            .iter_mut()
            .find(is_step)
            .filter(|_| uses[carry as usize] == 1 && function.tempo.has_room())
        {
            step.outs.pop();
            step.args = vec![step.args[0], Byte::Imm(1)];
            (exit.flow, exit.args[0]) = (Flow::Branch(cond.inverse()), Byte::Val(step.outs[0]));
        }
    }
}

/// Checks an index into an array of several pages by its high byte, unless it is on the last.
pub fn check_pages_first(function: &mut Function) {
    let frequencies = function.frequencies(&function.graph());
    for (block, frequency) in frequencies.into_iter().enumerate() {
        let exit = function.blocks[block].exit.clone();
        let (
            &Flow::Branch(cond @ (Cond::Less | Cond::AtLeast)),
            &[_, high @ Byte::Val(_), Byte::Imm(_), pages @ Byte::Imm(1..)],
        ) = (&exit.flow, &exit.args[..])
        else {
            continue;
        };
        let [within, beyond] =
            [Cond::AtLeast, Cond::Less].map(|side| exit.targets[usize::from(cond == side)]);
        if function.tempo.has_room()
            && function.tempo.runs(frequency) > BUSY_CHECK
            && function.blocks[beyond].exit.flow == Flow::Trap
        {
            let last = function.add_block(exit);
            function.blocks[last].rare = true;
            function.blocks[block].exit = Exit::branch(Cond::Less, &[high], &[pages], within, last);
        }
    }
    super::flow::split_edges(function);
}

/// Makes `a + b + 1` one addition, below which a byte that nothing uses sets the carry.
pub fn sums_with_one(function: &mut Function) {
    let uses = function.use_counts();
    for block in 0..function.blocks.len() {
        for mut inst in std::mem::take(&mut function.blocks[block].insts) {
            let (sum, one) = halves(&inst.args);
            let feeds = |first: &Inst| {
                first.op == Op::Add
                    && as_bytes(&first.outs) == sum
                    && first
                        .outs
                        .iter()
                        .all(|&out| uses.get(out as usize) == Some(&1))
            };
            if inst.op == Op::Add
                && Byte::join(one) == Some(1)
                && let Some(at) = function.blocks[block].insts.iter().position(feeds)
            {
                let first = function.blocks[block].insts.remove(at);
                let (a, b) = halves(&first.args);
                inst.args = [&[Byte::Imm(0xFF)], a, &[Byte::Imm(1)], b].concat();
                inst.outs.insert(0, function.fresh(1)[0]);
            }
            function.blocks[block].insts.push(inst);
        }
    }
}

/// Lets a shift answer the test of the bit that it drops.
pub fn shift_tests(function: &mut Function) {
    let graph = function.graph();
    let (uses, mut def_blocks) = (function.use_counts(), function.def_blocks());
    let frequencies = function.frequencies(&graph);
    for &block in &graph.order {
        let Some((tested, bit, when_set, mask)) = bit_test(function, block, &uses) else {
            continue;
        };
        let drops_bit = |inst: &Inst| match inst.op {
            Op::Shl => bit == 0x80 && inst.args.last() == Some(&tested),
            Op::Shr | Op::Sar => bit == 1 && inst.args[0] == tested,
            _ => false,
        };
        let can_move = |from: usize, shift: &Inst| {
            if from == block {
                let mut operands = function.blocks[block]
                    .insts
                    .iter()
                    .flat_map(|inst| &inst.args);
                return !operands
                    .any(|arg| arg.val().is_some_and(|v| shift.outs.contains(&(v as u32))));
            }
            let spent = |arg: &Byte| {
                arg.val().is_none_or(|v| {
                    uses[v] == 1 + u32::from(*arg == tested)
                        && graph.dominates(def_blocks[v], block)
                })
            };
            frequencies[from] >= NEEDED_SHARE * frequencies[block] && shift.args.iter().all(spent)
        };
        let mut below = graph
            .order
            .iter()
            .filter(|&&from| graph.dominates(block, from));
        let found = below.find_map(|&from| {
            let mut insts = function.blocks[from].insts.iter();
            Some((
                from,
                insts.position(|inst| drops_bit(inst) && can_move(from, inst))?,
            ))
        });
        let Some((from, at)) = found else { continue };
        let (mut shift, carry) = (function.blocks[from].insts.remove(at), function.fresh(1)[0]);
        shift
            .outs
            .iter()
            .for_each(|&out| def_blocks[out as usize] = block);
        def_blocks.push(block);
        let end = if bit == 1 { 0 } else { shift.args.len() };
        shift.args.insert(end, Byte::ZERO);
        shift.outs.insert(end, carry);
        let own = &mut function.blocks[block];
        own.insts
            .retain(|inst| mask.is_none_or(|mask| inst.outs != [mask]));
        own.insts.push(shift);
        own.exit.flow = Flow::Branch(if when_set { Cond::Ne } else { Cond::Eq });
        own.exit.args = vec![Byte::Val(carry), Byte::ZERO];
    }
}

/// The byte and the bit that a block branches on, whether it takes its first side when that is set, and the masked byte.
fn bit_test(
    function: &Function,
    block: usize,
    uses: &[u32],
) -> Option<(Byte, u8, bool, Option<u32>)> {
    let block = &function.blocks[block];
    match (&block.exit.flow, &block.exit.args[..]) {
        (
            Flow::Branch(cond @ (Cond::Less | Cond::AtLeast)),
            &[byte @ Byte::Val(_), Byte::Imm(0x80)],
        ) => Some((byte, 0x80, *cond == Cond::AtLeast, None)),
        (Flow::Branch(cond @ (Cond::Eq | Cond::Ne)), &[Byte::Val(masked), Byte::ZERO]) => {
            let def = block.insts.iter().find(|inst| inst.outs == [masked])?;
            let (Op::And, &[byte, Byte::Imm(bit)], 1) =
                (def.op, &def.args[..], uses[masked as usize])
            else {
                return None;
            };
            Some((byte, bit, *cond == Cond::Ne, Some(masked)))
        }
        _ => None,
    }
}
