//! Builds a value where it is going, instead of in a temporary that is then copied there.
//!
//! Needs: LLVM's marks of each local's lifetime. Leaves: none of them.

use super::{Function, Inst, Op, Value, byte_count};
use crate::graph::Graph;
use crate::symbol::{Address, Sym, Symbols};
use std::collections::{BTreeMap, BTreeSet};

/// A block and a position in it.
type Place = (usize, usize);

fn name(inst: &Inst) -> &str {
    if let Op::Intrinsic(name) = &inst.op {
        name
    } else {
        ""
    }
}

fn is_mark(inst: &Inst) -> bool {
    name(inst).starts_with("lifetime")
}

pub fn run(function: &mut Function, symbols: &Symbols) {
    let graph = function.graph();
    let (mut homes, mut copies, mut early) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
    for &block in &graph.order {
        for (at, &reg) in function.blocks[block].insts.iter().enumerate() {
            let found = needless_copy(function, &graph, symbols, (block, at), &mut early);
            if let Some((temporary, home)) = found {
                homes.insert(temporary, home);
                copies.push(reg);
            }
        }
    }
    for block in &mut function.blocks {
        let insts = &function.insts;
        block
            .insts
            .retain(|reg| !copies.contains(reg) && !is_mark(&insts[*reg]));
    }
    function.locals.retain(|local| !homes.contains_key(local));
    function.for_each_operand(|value| {
        while let Value::Addr(Address {
            sym: Some(sym),
            offset,
        }) = *value
            && let Some(home) = homes.get(&sym)
        {
            *value = Value::Addr(home.plus(offset));
        }
    });
}

/// The places that can be reached from `start` without passing any of `stops`.
fn reached(function: &Function, graph: &Graph, start: Place, stops: &[Place]) -> BTreeSet<Place> {
    let (mut found, mut work) = (BTreeSet::new(), vec![start]);
    while let Some(place @ (block, at)) = work.pop() {
        if stops.contains(&place) || !found.insert(place) {
            continue;
        } else if at < function.blocks[block].insts.len() {
            work.push((block, at + 1));
        } else {
            work.extend(graph.succs[block].iter().map(|&next| (next, 0)));
        }
    }
    found
}

/// If `copy` moves all of a temporary into a local that nothing has used yet: that temporary, and where it goes.
///
/// `early` has the start of each local that an earlier copy has brought to life before its mark.
fn needless_copy(
    function: &Function,
    graph: &Graph,
    symbols: &Symbols,
    copy: Place,
    early: &mut BTreeMap<Sym, Place>,
) -> Option<(Sym, Address)> {
    let inst_at =
        |(block, at): Place| Some(&function.insts[*function.blocks[block].insts.get(at)?]);
    let inst = inst_at(copy).filter(|inst| name(inst) == "memcpy")?;
    let &[
        Value::Addr(home),
        Value::Addr(from),
        Value::Int(count),
        Value::Int(0),
    ] = &inst.args[..]
    else {
        return None;
    };
    let (temporary, local) = (from.sym?, home.sym?);
    let naming = |sym: Sym| {
        let places = graph
            .order
            .iter()
            .flat_map(|&block| (0..function.blocks[block].insts.len()).map(move |at| (block, at)));
        let names = move |inst: &Inst| {
            inst.args
                .iter()
                .any(|&arg| function.object(arg) == Some(sym))
        };
        places.filter_map(move |place| Some((place, inst_at(place).filter(|inst| names(inst))?)))
    };
    let start = |sym: Sym| {
        let mut starts = naming(sym).filter(|(_, inst)| name(inst) == "lifetime.start");
        starts
            .next()
            .filter(|_| starts.next().is_none())
            .map(|found| found.0)
    };
    let precedes = |a: Place, b: Place| {
        if a.0 == b.0 {
            a.1 <= b.1
        } else {
            graph.dominates(a.0, b.0)
        }
    };
    // A store to another field, and nothing that could keep the address.
    let is_elsewhere = |inst: &Inst| {
        let length = match (&inst.op, name(inst), &inst.args[..]) {
            (Op::Store { .. }, ..) => byte_count(inst.arg_bits) as u128,
            (_, "memcpy" | "memset", &[_, _, Value::Int(length), _]) => length,
            _ => return is_mark(inst),
        };
        let (Value::Addr(to), first) = (inst.args[0], u128::from(home.offset)) else {
            return false;
        };
        let to = u128::from(to.offset);
        function.object(inst.args[1]) != Some(local)
            && (to + length <= first || first + count <= to)
    };
    let born = start(local)?;
    let begun = early.get(&temporary).copied().or(start(temporary))?;
    let before = reached(function, graph, born, &[copy]);
    // The local must be dead while the temporary is built.
    let is_early = !precedes(born, begun);
    let after = if is_early {
        let ends = naming(local).filter(|(_, inst)| name(inst) == "lifetime.end");
        reached(
            function,
            graph,
            born,
            &Vec::from_iter(ends.map(|end| end.0)),
        )
    } else {
        reached(function, graph, (copy.0, copy.1 + 1), &[born])
    };
    let mut rest = (copy.1 + 1..).map_while(|at| inst_at((copy.0, at)));
    let next_use =
        rest.find(|inst| !is_elsewhere(inst) || inst.args.contains(&Value::of(temporary)))?;
    let is_needless = temporary != local
        && from.offset == 0
        && symbols[temporary].size() == Some(count as usize)
        && [temporary, local].iter().all(|&sym| {
            matches!(
                symbols[sym].kind,
                crate::symbol::Kind::Local { align: 1, .. }
            )
        })
        && name(next_use) == "lifetime.end"
        && (!is_early || precedes(begun, born))
        && !after.contains(&begun)
        && naming(local).all(|(place, inst)| {
            precedes(born, place) && (!before.contains(&place) || is_elsewhere(inst))
        });
    if is_needless && is_early {
        let first = early.entry(local).or_insert(begun);
        *first = if precedes(begun, *first) {
            begun
        } else {
            *first
        };
    }
    is_needless.then_some((temporary, home))
}
