//! Simplifies the comparisons of memory that only ask whether two runs of bytes are equal.

use super::{Function, Inst, Op, Pred, Value};

/// Runs of up to this many bytes are compared as numbers, where there are bytes to spare.
const LONGEST_NUMBER: u128 = 8;

/// Each test of a comparison's result against zero, with that comparison, if nothing else reads it.
fn tests(function: &Function) -> Vec<(usize, usize)> {
    let uses = function.use_counts();
    let test = |reg: usize| {
        let Inst { op, args, .. } = &function.insts[reg];
        let (Op::Cmp(Pred::Eq | Pred::Ne), &[Value::Reg(order), Value::Int(0)]) = (op, &args[..])
        else {
            return None;
        };
        (uses[order] == 1 && function.insts[order].compares_memory()).then_some((reg, order))
    };
    function.placed_regs().filter_map(test).collect()
}

/// They need not say which run is less.
pub fn drop_orders(function: &mut Function) {
    for (_, order) in tests(function) {
        function.insts[order].op = Op::Intrinsic("bcmp".into());
    }
}

/// Loads short runs instead, which needs no pointer and leaves their arrays free to lie in planes.
pub fn load_short_runs(function: &mut Function) {
    for (test, order) in tests(function) {
        if let [a, b, Value::Int(count @ 1..=LONGEST_NUMBER)] = function.insts[order].args[..] {
            let bits = 8 * count as u32;
            let first = function.insert_before(order, Inst::load(a, bits));
            function.insts[order] = Inst::load(b, bits);
            (function.insts[test].args, function.insts[test].arg_bits) =
                (vec![first, Value::Reg(order)], bits);
        }
    }
}
